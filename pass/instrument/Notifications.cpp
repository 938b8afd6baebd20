//===- Notifications.cpp - Tells the runtime of rare events ---------------===//

#include "instrument/Notifications.h"

#include "support/RuntimeCalls.h"

#include "memprof/abi.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace mprof::pass {

void announceModule(Module &M) {
  IRBuilder<> Builder(M.getContext());
  auto *Type = FunctionType::get(Builder.getVoidTy(), false);

  // Objects of another version bring a constructor of their own to the link.
  Function *Load =
      createSharedHelper(M, "__mprof_load_v" + Twine(abi::Version), Type);
  Builder.SetInsertPoint(&Load->front());
  callRuntime(Builder, "__mprof_module_loaded",
              {Builder.getInt32(abi::Version), Load});
  Builder.CreateRetVoid();
  appendToGlobalCtors(M, Load, FirstPriority, Load);

  Function *Unload = createSharedHelper(M, "__mprof_unload", Type);
  Builder.SetInsertPoint(&Unload->front());
  callRuntime(Builder, "__mprof_module_unloading", {Unload});
  Builder.CreateRetVoid();
  appendToGlobalDtors(M, Unload, FirstPriority, Unload);
}

void announceNewFiber(CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || Call.arg_size() < 3 ||
      !Call.getArgOperand(0)->getType()->isPointerTy())
    return;
  IRBuilder<> Builder(&Call);
  if (Callee->getName() == "makecontext")
    callRuntime(Builder, "__mprof_new_ucontext", {Call.getArgOperand(0)});
  else if (Callee->getName() == "make_fcontext" ||
           Callee->getName().starts_with(
               "_ZN5boost7context6detail13make_fcontext"))
    callRuntime(Builder, "__mprof_new_fiber_stack",
                {Call.getArgOperand(0), Call.getArgOperand(1)});
}

void announceJumpBack(IRBuilder<> &Builder, CallBase &Setjmp) {
  // The test is in a helper, so that the calling block stays in one piece.
  constexpr StringLiteral Name = "__mprof_after_setjmp";
  Module &M = *Setjmp.getModule();
  Function *Helper = M.getFunction(Name);
  if (!Helper) {
    Helper = createSharedHelper(
        M, Name,
        FunctionType::get(Builder.getVoidTy(), {Setjmp.getType()}, false));
    ReturnInst *Return = IRBuilder<>(&Helper->front()).CreateRetVoid();
    IRBuilder<> Body(Return);
    Body.SetInsertPoint(SplitBlockAndInsertIfThen(
        Body.CreateIsNotNull(Helper->getArg(0)), Return->getIterator(), false));
    callRuntime(Body, "__mprof_jumped_back", {});
  }
  Builder.CreateCall(Helper, {&Setjmp});
}

} // namespace mprof::pass
