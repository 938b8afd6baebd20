//===- RuntimeCalls.cpp - Calling the runtime from IR ---------------------===//

#include "support/RuntimeCalls.h"

#include "support/Attributes.h"

#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace mprof::pass {

FunctionCallee runtimeFunction(Module &M, StringRef Name, FunctionType *Type) {
  // Without the second, DataFlowSanitizer would rename it to `Name.dfsan`.
  return M.getOrInsertFunction(
      Name, Type,
      AttributeList::get(M.getContext(), AttributeList::FunctionIndex,
                         {Attribute::NonLazyBind,
                          Attribute::DisableSanitizerInstrumentation}));
}

CallInst *callRuntime(IRBuilder<> &Builder, StringRef Name,
                      ArrayRef<Value *> Arguments) {
  SmallVector<Type *, 2> Parameters;
  for (const Value *Argument : Arguments)
    Parameters.push_back(Argument->getType());
  auto *Type = FunctionType::get(Builder.getVoidTy(), Parameters, false);
  Module &M = *Builder.GetInsertBlock()->getModule();
  CallInst *Call =
      Builder.CreateCall(runtimeFunction(M, Name, Type), Arguments);
  Call->setDoesNotThrow();
  return Call;
}

Instruction *placeAfter(CallBase &Call) {
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  if (!Invoke)
    return Call.getNextNode();
  return SplitBlockPredecessors(Invoke->getNormalDest(), Invoke->getParent(),
                                "")
      ->getTerminator();
}

Function *createSharedHelper(Module &M, const Twine &Name, FunctionType *Type) {
  Function *Helper = Function::createWithDefaultAttr(
      Type, GlobalValue::LinkOnceODRLinkage, 0, Name, &M);
  Helper->setVisibility(GlobalValue::HiddenVisibility);
  Helper->setComdat(M.getOrInsertComdat(Helper->getName()));
  for (const auto Kind :
       {Attribute::NoInline, Attribute::NoUnwind, Attribute::OptimizeForSize,
        Attribute::DisableSanitizerInstrumentation})
    Helper->addFnAttr(Kind);
  Helper->addFnAttr(SkipAttribute);
  BasicBlock::Create(M.getContext(), "", Helper);
  return Helper;
}

} // namespace mprof::pass
