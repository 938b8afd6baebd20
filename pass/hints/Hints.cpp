//===- Hints.cpp - Tying hints to calls at pipeline start -----------------===//

#include "hints/Hints.h"

#include "hints/CallMatching.h"
#include "hints/HintMarks.h"
#include "hints/HintSources.h"
#include "hints/Remarks.h"
#include "support/FrameNames.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace mprof::pass {
namespace {

/// A thunk, or what a lambda becomes as a function pointer.
bool onlyForwards(const Function &F) {
  const StringRef Name = F.getName();
  const bool IsInvoker = Name.starts_with("_Z") &&
                         (Name.contains("_8__invoke") ||
                          (Name.contains("$_") && Name.contains("8__invokeE")));
  return F.getReturnType()->isPointerTy() && (isThunk(Name) || IsInvoker);
}

auto callsOfFunctionsIn(Function &F) {
  return map_range(
      make_filter_range(instructions(F),
                        [](const Instruction &I) {
                          return isa<CallBase>(I) && !isa<IntrinsicInst>(I);
                        }),
      [](Instruction &I) -> CallBase & { return cast<CallBase>(I); });
}

void markForwardingCalls(Function &F, HintMarks &Marks) {
  Hint Forwarding;
  Forwarding.Head.Flags = abi::Transparent;
  for (CallBase &Call : callsOfFunctionsIn(F))
    if (Call.getType()->isPointerTy() && !Marks.find(Call))
      Marks.mark(Call, encodeHint(Forwarding));
}

void markVirtualCalls(Function &F, const Hint &Known, HintMarks &Marks) {
  for (CallBase &Call : callsOfFunctionsIn(F))
    if (Call.isIndirectCall())
      Marks.mark(Call, encodeHint(Known));
}

void markFromSource(Function &F, ArrayRef<SourceCall> Calls, HintMarks &Marks,
                    SmallVectorImpl<CallBase *> &Typed) {
  matchCalls(F, Calls, [&](CallBase &Call, const SourceCall &Source) {
    if (!Source.WhyUntyped.empty())
      explainUntyped(Call, Source.WhyUntyped);
    if (Source.Hint.empty())
      return;
    Marks.mark(Call, Source.Hint);
    if (Source.WhyUntyped.empty())
      Typed.push_back(&Call);
  });
}

void markFromDebugInfo(Function &F, HintMarks &Marks) {
  for (CallBase &Call : callsOfFunctionsIn(F)) {
    if (Marks.find(Call))
      continue;
    if (const std::optional<Hint> Found = hintFromDebugInfo(Call))
      Marks.mark(Call, encodeHint(*Found));
    else if (Call.hasFnAttr(Attribute::AllocSize))
      explainUntyped(Call, "the plugin did not see this function's source");
  }
}

} // namespace

void attachHints(Module &M) {
  HintMarks Marks(M);
  const CallsByFunction Annotated = takeAnnotations(M);
  SmallVector<CallBase *> Typed;
  for (Function &F : M) {
    if (const auto Found = Annotated.find(&F); Found != Annotated.end())
      markFromSource(F, Found->second, Marks, Typed);
    else
      markFromDebugInfo(F, Marks);
    if (onlyForwards(F))
      markForwardingCalls(F, Marks);
    else if (const auto Known = hintInsideLibraryFunction(F.getName()))
      markVirtualCalls(F, *Known, Marks);
  }
  explainTyped(Typed, Marks);
}

} // namespace mprof::pass
