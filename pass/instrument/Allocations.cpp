//===- Allocations.cpp - Rewrites direct calls of the allocators ----------===//

#include "instrument/Allocations.h"

#include "hints/Hints.h"
#include "instrument/TailCalls.h"
#include "support/AllocatorTable.h"
#include "support/LLVMCompat.h"
#include "support/RuntimeCalls.h"

#include "memprof/abi.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"

using namespace llvm;

namespace mprof::pass {
namespace {

FunctionType *typeOf(const KnownAllocator &Allocator, const Module &M) {
  Type *Pointer = PointerType::getUnqual(M.getContext());
  Type *Size = M.getDataLayout().getIntPtrType(M.getContext());
  SmallVector<Type *, 2> Parameters;
  for (const char Role : Allocator.Roles)
    Parameters.push_back(Role == 'n' || Role == 'i' ? Size : Pointer);
  return FunctionType::get(Pointer, Parameters, false);
}

/// Empty unless the callee is an allocator that has one, with its usual type.
StringRef entryPointFor(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclaration())
    return "";
  const KnownAllocator *Known = findAllocator(Callee->getName());
  if (!Known || Call.getFunctionType() != typeOf(*Known, *Call.getModule()))
    return "";
  return Known->EntryPoint;
}

/// Under ThinLTO, _FORTIFY_SOURCE has yet to ask for the block's size. LLVM 19
/// looks for it on the callee alone.
void copyAllocSize(const CallBase &From, CallBase &To) {
  const Attribute Size = From.getFnAttr(Attribute::AllocSize);
  if (!Size.isValid())
    return;
  To.addFnAttr(Size);
  if (Function *Entry = To.getCalledFunction();
      Entry && From.getCalledFunction()->hasFnAttribute(Attribute::AllocSize))
    Entry->addFnAttr(Size);
}

/// The C function that a call through a pointer has the type of, or null.
const KnownAllocator *allocatorLike(const CallBase &Call) {
  const Module &M = *Call.getModule();
  for (const StringRef Name : {"malloc", "calloc", "realloc"}) {
    const KnownAllocator *Known = findAllocator(Name);
    if (Call.getFunctionType() != typeOf(*Known, M))
      continue;
    const GlobalValue *Named = M.getNamedValue(Name);
    const bool IsUsual =
        !Named || (Named->isDeclaration() &&
                   Named->getValueType() == Call.getFunctionType());
    return IsUsual ? Known : nullptr;
  }
  return nullptr;
}

} // namespace

void guessAllocators(Function &F, HintEmitter &Hints) {
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call)
      continue;
    // The optimiser may have seen through the pointer.
    if (isRewritable(*Call) && Hints.checkOf(*Call) != ResultCheck::None)
      Hints.noteAllocator(
          *Call,
          findAllocator(Call->getCalledFunction()->getName())->sizeFactors());
    else if (Call->isIndirectCall() && !Call->isMustTailCall() &&
             !Call->hasOperandBundles() &&
             Call->getCallingConv() == CallingConv::C &&
             Hints.mayCallAllocator(*Call))
      Calls.push_back(Call);
  }
  for (CallBase *Call : Calls) {
    const KnownAllocator *Known = allocatorLike(*Call);
    if (!Known)
      continue;
    // Behind two joins, it would no longer show as a tail call.
    if (isInTailPosition(*Call))
      giveOwnReturn(cast<CallInst>(*Call));
    auto *Guess = cast<Function>(
        F.getParent()
            ->getOrInsertFunction(Known->Symbol, Call->getFunctionType())
            .getCallee());
    Hints.noteAllocator(promoteCallWithIfThenElse(*Call, Guess),
                        Known->sizeFactors());
  }
}

bool isRewritable(const CallBase &Call) {
  // Under LTO, that sanitizer has yet to send the call to its own allocator.
  if (usesAllocTokens(*Call.getFunction()))
    return false;
  return !entryPointFor(Call).empty() && !Call.isMustTailCall() &&
         !Call.hasOperandBundles() && Call.getCallingConv() == CallingConv::C;
}

CallBase *rewriteAllocation(CallBase &Call, Constant *Site, bool HoldsSlot) {
  IRBuilder<> Builder(&Call);
  Function *Callee = Call.getCalledFunction();
  // In non-PIC code, taking the address of a local-looking `malloc` would make
  // the executable's PLT entry its address for the whole process.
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
      runtimeFunction(*Call.getModule(), entryPointFor(Call),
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
  copyAllocSize(Call, *Rewritten);
  if (Call.doesNotThrow())
    Rewritten->setDoesNotThrow();
  Rewritten->takeName(&Call);
  Call.replaceAllUsesWith(Rewritten);
  Call.eraseFromParent();
  return Rewritten;
}

} // namespace mprof::pass
