//===- Allocations.cpp - Rewrites direct calls of the allocators ----------===//

#include "instrument/Allocations.h"

#include "support/LLVMCompat.h"
#include "support/RuntimeCalls.h"

#include "memprof/abi.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace mprof::pass {
namespace {

struct Allocator {
  StringLiteral Name;
  StringLiteral EntryPoint;
  unsigned Pointers, Sizes; ///< The parameters, in this order.
};

constexpr Allocator Allocators[] = {
    {"malloc", "__mprof_malloc", 0, 1},   {"calloc", "__mprof_calloc", 0, 2},
    {"realloc", "__mprof_realloc", 1, 1}, {"_Znwm", "__mprof_new", 0, 1},
    {"_Znam", "__mprof_new_array", 0, 1},
};

FunctionType *typeOf(const Allocator &A, const Module &M) {
  Type *Pointer = PointerType::getUnqual(M.getContext());
  SmallVector<Type *, 2> Parameters(A.Pointers, Pointer);
  Parameters.append(A.Sizes, M.getDataLayout().getIntPtrType(M.getContext()));
  return FunctionType::get(Pointer, Parameters, false);
}

const Allocator *allocatorCalledBy(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclaration())
    return nullptr;
  for (const Allocator &A : Allocators)
    if (Callee->getName() == A.Name)
      return Call.getFunctionType() == typeOf(A, *Call.getModule()) ? &A
                                                                    : nullptr;
  return nullptr;
}

} // namespace

bool isRewritable(const CallBase &Call) {
  return allocatorCalledBy(Call) && !Call.isMustTailCall() &&
         !Call.hasOperandBundles() && Call.getCallingConv() == CallingConv::C;
}

CallBase *rewriteAllocation(CallBase &Call, Constant *Site, bool HoldsSlot) {
  IRBuilder<> Builder(&Call);
  Function *Callee = Call.getCalledFunction();
  // Without this, taking the address in non-PIC code would redefine it.
  if (Callee->hasDefaultVisibility())
    Callee->setDSOLocal(false);

  SmallVector<Value *, 4> Arguments(Call.args());
  Arguments.push_back(Builder.CreateConstGEP1_32(
      Builder.getInt8Ty(), Site, HoldsSlot ? abi::CallerHoldsSlot : 0));
  Arguments.push_back(Callee);
  SmallVector<Type *, 4> Parameters;
  for (const Value *Argument : Arguments)
    Parameters.push_back(Argument->getType());
  const FunctionCallee Entry =
      runtimeFunction(*Call.getModule(), allocatorCalledBy(Call)->EntryPoint,
                      FunctionType::get(Call.getType(), Parameters, false));

  CallBase *Rewritten = nullptr;
  if (auto *Invoke = dyn_cast<InvokeInst>(&Call)) {
    Rewritten = Builder.CreateInvoke(Entry, Invoke->getNormalDest(),
                                     Invoke->getUnwindDest(), Arguments);
  } else {
    CallInst *Plain = Builder.CreateCall(Entry, Arguments);
    Plain->setTailCall(Call.isTailCall());
    Rewritten = Plain;
  }
  copyReturnAttributes(Call, *Rewritten);
  if (Call.doesNotThrow())
    Rewritten->setDoesNotThrow();
  Rewritten->takeName(&Call);
  Call.replaceAllUsesWith(Rewritten);
  Call.eraseFromParent();
  return Rewritten;
}

} // namespace mprof::pass
