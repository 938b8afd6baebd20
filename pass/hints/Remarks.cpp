//===- Remarks.cpp - What the compiler says of each site ------------------===//

#include "hints/Remarks.h"

#include "encoding/HintEncoding.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace mprof::pass {
namespace {

constexpr const char *RemarkPass = "mprof";

/// The runtime follows a size through no more wrappers that change it.
constexpr unsigned MaxWrappers = 4;

/// Whether the block of `Call` is sure to have the size that the argument
/// `Index` gives: it is an allocator's, or that of plain wrappers in this file.
bool reachesBlock(const CallBase &Call, const Hint &Plain, unsigned Index,
                  HintMarks &Marks, unsigned Wrappers = 0) {
  if (!(Plain.Head.MoreFlags & abi::ChecksResult))
    return true;
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || Callee->isDeclarationForLinker() || Callee->isInterposable() ||
      Wrappers == MaxWrappers)
    return false;
  const auto Forwards = [Index](const abi::Argument &Size) {
    return Size.Factors >> Index & 1 && Size.Scale == 1 && !Size.Addends &&
           !Size.Flags && !Size.Of.Offset;
  };
  bool Reaches = false;
  for (const Instruction &I : instructions(Callee)) {
    const auto *Inner = dyn_cast<CallBase>(&I);
    const Hint Its = Inner ? Marks.hintInEffect(*Inner) : Hint();
    if (!(Its.Head.Flags & abi::PassesOn))
      continue;
    const auto Size = find_if(Its.Arguments, Forwards);
    if (Size == Its.Arguments.end() ||
        !reachesBlock(*Inner, Its, Size->Index, Marks, Wrappers + 1))
      return false;
    Reaches = true;
  }
  return Reaches;
}

/// Whether the size, which has no `sizeof`, is sure to suit the pointer's type.
bool suitsCast(const Hint &Plain) {
  const uint64_t Each =
      sizeOfEncodedType(Plain.Types[Plain.Head.Cast.Offset - 1]);
  if (Each == 1 && Plain.Head.CastFit != abi::Fit::Exact)
    return true;
  uint64_t Bytes = 1;
  uint8_t Fixed = 0;
  for (const abi::Argument &Size : Plain.Arguments)
    if (Size.Form == abi::Shape::Constant &&
        Plain.Head.SizeFactors >> Size.Index & 1) {
      Bytes *= Size.Bytes;
      Fixed |= 1U << Size.Index;
    }
  if (!Fixed || Fixed != Plain.Head.SizeFactors || !Each || Bytes < Each)
    return false;
  return Bytes == Each || Plain.Head.CastFit == abi::Fit::Header ||
         (Plain.Head.CastFit == abi::Fit::Array && Bytes % Each == 0);
}

void explainType(const CallBase &Call, HintMarks &Marks) {
  const Hint Plain = Marks.hintInEffect(Call);
  const auto HasType = [](const abi::Argument &Size) {
    return Size.Of.Offset != 0;
  };
  // The pointer's type outranks a `sizeof` only when it is MEMPROF_TYPED's.
  const auto Sized = Plain.Head.Flags & abi::NamedByUser
                         ? Plain.Arguments.end()
                         : find_if(Plain.Arguments, HasType);
  const bool IsSized = Sized != Plain.Arguments.end();
  const int32_t Type = IsSized ? Sized->Of.Offset : Plain.Head.Cast.Offset;
  // Most functions that return a pointer allocate nothing.
  if (!Type || (!IsSized && Plain.Head.CastFit == abi::Fit::Result))
    return;

  StringRef Condition;
  if (Plain.Head.Flags & abi::NamedByUser)
    Condition = "";
  else if (IsSized ? !reachesBlock(Call, Plain, Sized->Index, Marks)
                   : Plain.Head.MoreFlags & abi::ChecksResult)
    Condition = "the callee makes one of the size that it is asked for";
  else if (IsSized ? count_if(Plain.Arguments, HasType) > 1 : !suitsCast(Plain))
    Condition = "its size suits that type";
  const StringRef Name = nameOfEncodedType(Plain.Types[Type - 1]);
  OptimizationRemark Remark(RemarkPass, "Typed", &Call);
  if (Condition.empty())
    Remark << "a block from here has type '" << Name << "'";
  else
    Remark << "a block from here may be '" << Name << "': only if "
           << Condition;
  Call.getContext().diagnose(Remark);
}

} // namespace

void explainUntyped(const CallBase &Call, StringRef Why) {
  LLVMContext &Context = Call.getContext();
  if (Context.getLLVMRemarkStreamer() ||
      Context.getDiagHandlerPtr()->isMissedOptRemarkEnabled(RemarkPass))
    Context.diagnose(OptimizationRemarkMissed(RemarkPass, "Untyped", &Call)
                     << "block has no type: " << Why);
}

void explainTyped(ArrayRef<CallBase *> Calls, HintMarks &Marks) {
  if (Calls.empty())
    return;
  LLVMContext &Context = Calls.front()->getContext();
  if (Context.getLLVMRemarkStreamer() ||
      Context.getDiagHandlerPtr()->isPassedOptRemarkEnabled(RemarkPass))
    for (const CallBase *Call : Calls)
      explainType(*Call, Marks);
}

} // namespace mprof::pass
