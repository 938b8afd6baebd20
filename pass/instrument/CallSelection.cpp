//===- CallSelection.cpp - Which calls go on the shadow stack -------------===//

#include "instrument/CallSelection.h"

#include "hints/Hints.h"
#include "instrument/Allocations.h"
#include "instrument/TailCalls.h"
#include "support/Attributes.h"
#include "support/KnownCallees.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace mprof::pass {
namespace {

/// The callee, if its body here is what will run.
const Function *knownBodyOf(const CallBase &Call) {
  const auto *Named = dyn_cast<GlobalValue>(Call.getCalledOperand());
  const Function *Callee = calleeOf(Call);
  if (!Named || !Callee || Callee->isDeclaration() || Named->isInterposable() ||
      Callee->hasFnAttribute(Attribute::Naked))
    return nullptr;
  return Callee;
}

template <class FunctionT> auto callsIn(FunctionT &F) {
  return map_range(
      make_filter_range(instructions(F),
                        [](const Instruction &I) { return isa<CallBase>(I); }),
      [](auto &I) -> auto & { return cast<CallBase>(I); });
}

using CallerMap = DenseMap<const Function *, SmallVector<const Function *, 2>>;

/// Adds to `Set` whatever reaches one of its members.
void addCallers(DenseSet<const Function *> &Set, CallerMap &Callers) {
  SmallVector<const Function *> Work(Set.begin(), Set.end());
  while (!Work.empty())
    for (const Function *Caller : Callers[Work.pop_back_val()])
      if (Set.insert(Caller).second)
        Work.push_back(Caller);
}

} // namespace

bool isInstrumentable(const Function &F) {
  return !F.isDeclaration() && !F.hasFnAttribute(SkipAttribute) &&
         !F.hasFnAttribute(Attribute::Naked);
}

CallSelector::CallSelector(Module &M, HintEmitter &Hints) : Hints(Hints) {
  findAllocatingFunctions(M);
  findBoundedFunctions(M);
  for (const Function &F : M)
    if (hasOnlyFramedCallers(F))
      OnlyFramedCallers.insert(&F);
}

void CallSelector::findAllocatingFunctions(Module &M) {
  CallerMap Callers;
  for (const Function &F : M) {
    // Its intrinsics have yet to become calls.
    if (F.isPresplitCoroutine())
      Allocating.insert(&F);
    for (const CallBase &Call : callsIn(F)) {
      if (neverAllocates(Call))
        continue;
      if (const Function *Callee = knownBodyOf(Call))
        Callers[Callee].push_back(&F);
      else
        Allocating.insert(&F);
    }
  }
  // The runtime is told of the blocks that a replaced allocator makes.
  for (const Function &F : M)
    if (isAllocatorName(F.getName()))
      Allocating.insert(&F);
  addCallers(Allocating, Callers);
}

void CallSelector::findBoundedFunctions(Module &M) {
  CallerMap Callers;
  DenseMap<const Function *, unsigned> Undecided;
  SmallVector<const Function *> Work;
  for (const Function &F : M) {
    unsigned &Count = Undecided[&F];
    for (const CallBase &Call : callsIn(F)) {
      if (!isInTailPosition(Call) || !mayAllocate(Call) || !mayLoop(Call))
        continue;
      ++Count;
      if (const Function *Callee = knownBodyOf(Call))
        Callers[Callee].push_back(&F);
    }
    if (Count == 0 && !F.isDeclaration())
      Work.push_back(&F);
  }
  while (!Work.empty()) {
    const Function *F = Work.pop_back_val();
    Bounded.insert(F);
    for (const Function *Caller : Callers[F])
      if (--Undecided[Caller] == 0)
        Work.push_back(Caller);
  }
}

bool CallSelector::mayAllocate(const CallBase &Call) const {
  if (neverAllocates(Call))
    return false;
  const Function *Callee = knownBodyOf(Call);
  return !Callee || Allocating.contains(Callee);
}

bool CallSelector::mayLoop(const CallBase &TailCall) const {
  if (TailCall.isMustTailCall())
    return true;
  if (TailCall.getFunction()->getName() == "main" || switchesFibers(TailCall) ||
      returnsTwice(TailCall))
    return false;
  const Function *Callee = calleeOf(TailCall);
  return !Callee || !(isLibraryFunction(*Callee) ||
                      Bounded.contains(knownBodyOf(TailCall)));
}

bool CallSelector::hasOnlyFramedCallers(const Function &F) const {
  return F.hasLocalLinkage() && all_of(F.uses(), [this](const Use &U) {
           const auto *Call = dyn_cast<CallBase>(U.getUser());
           return Call && Call->isCallee(&U) &&
                  isInstrumentable(*Call->getFunction()) &&
                  !(isInTailPosition(*Call) && mayLoop(*Call));
         });
}

bool CallSelector::alwaysHasFrame(const Function &F) const {
  return isInstrumentable(F) && F.isStrongDefinitionForLinker() &&
         Bounded.contains(&F);
}

/// Whether the callee of a tail call with no hint may be a wrapper, which would
/// take the sizes that were meant for the calling function as its own.
bool CallSelector::mayYieldUnhintedBlock(const CallInst &Call) const {
  const Function &F = *Call.getFunction();
  const bool MayHaveOutParameter =
      Call.getFunctionType() == F.getFunctionType() &&
      any_of(F.args(), [](auto &A) { return A.getType()->isPointerTy(); });
  if (!Call.getType()->isPointerTy() && !MayHaveOutParameter)
    return false;
  // An interpreter's handlers all end in `musttail`, and must stay quick.
  return !Call.isMustTailCall() ||
         any_of(callsIn(F), [this](const CallBase &Other) {
           return Hints.hintOfCall(Other);
         });
}

/// Such a call has to become a jump sooner or later. It keeps its frame the
/// longer, the more a block's type depends on that frame.
void CallSelector::selectLoopingTailCall(CallInst &Call,
                                         SelectedCalls &Calls) const {
  const bool NamesType = Hints.namesType(Call);
  // Probably an allocation wrapper, whose frame a type has to pass through.
  const bool IsHinted = NamesType || Hints.hintOfCall(Call);
  const bool ChangesSizes =
      changesIntegers(Call) && (IsHinted || mayYieldUnhintedBlock(Call));
  if (ChangesSizes)
    Calls.ChangeSizes.insert(&Call);

  if (Call.isMustTailCall() || !(IsHinted || ChangesSizes)) {
    Calls.Jumps.push_back(&Call);
    return;
  }
  Calls.Framed.push_back(&Call);
  if (NamesType || (IsHinted && ChangesSizes))
    Calls.JumpsWhenLooping.push_back(&Call);
  else
    Calls.JumpsWhenDeep.push_back(&Call);
}

void CallSelector::selectChecked(SelectedCalls &Calls) const {
  for (CallBase *Call : Calls.Framed) {
    const Function *Body = knownBodyOf(*Call);
    if (Body && isInstrumentable(*Body) && !Body->isDeclarationForLinker() &&
        Bounded.contains(Body))
      continue;
    const ResultCheck Check = Hints.checkOf(*Call);
    if (Check != ResultCheck::None && !Call->doesNotReturn() &&
        !isa<CallBrInst>(Call))
      Calls.Checked.emplace_back(Call, Check == ResultCheck::WithIntegers);
  }
}

SelectedCalls CallSelector::select(Function &F) const {
  SelectedCalls Calls;
  for (CallBase &Call : callsIn(F)) {
    const bool IsTail = isInTailPosition(Call);
    if (isRewritable(Call)) {
      Calls.Allocations.push_back(&Call);
    } else if (!mayAllocate(Call)) {
      if (IsTail)
        Calls.Jumps.push_back(cast<CallInst>(&Call));
    } else if (!IsTail || !mayLoop(Call)) {
      Calls.Framed.push_back(&Call);
    } else {
      selectLoopingTailCall(cast<CallInst>(Call), Calls);
    }
  }
  selectChecked(Calls);
  return Calls;
}

} // namespace mprof::pass
