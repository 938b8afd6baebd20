//===- HintPrinter.cpp - Hints as text ------------------------------------===//
//
//   memprof-cc -mllvm -mprof-print-hints -c app.c
//   opt -load-pass-plugin=MemProf.so -disable-output app.ll \
//       -passes='mprof-prepare,print<mprof-hints>'
//
// `a0` is a call's first argument, and `p0` the calling function's first
// parameter. The other words are those of hint_abi.h.
//
//===----------------------------------------------------------------------===//

#include "hints/Hints.h"

#include "encoding/HintEncoding.h"
#include "hints/HintMarks.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace mprof::pass {
namespace {

constexpr std::pair<abi::HintFlags, StringLiteral> HintFlagNames[] = {
    {abi::PassesOn, "PassesOn"},
    {abi::ReturnsRawMemory, "ReturnsRawMemory"},
    {abi::ResemblesAllocator, "ResemblesAllocator"},
    {abi::NamedByUser, "NamedByUser"},
    {abi::Transparent, "Transparent"},
    {abi::InOperatorNew, "InOperatorNew"},
    {abi::OnlyThroughNew, "OnlyThroughNew"}};

constexpr std::pair<abi::MoreHintFlags, StringLiteral> MoreFlagNames[] = {
    {abi::ChecksResult, "ChecksResult"},
    {abi::MayStore, "MayStore"},
    {abi::Grows, "Grows"},
    {abi::HandsOnElements, "HandsOnElements"},
    {abi::OnlyLargeBlocks, "OnlyLargeBlocks"}};

StringRef spell(abi::Fit Fit) {
  switch (Fit) {
  case abi::Fit::Array:
    return "Array";
  case abi::Fit::Header:
    return "Header";
  case abi::Fit::Exact:
    return "Exact";
  case abi::Fit::Result:
    return "Result";
  }
  llvm_unreachable("not a Fit");
}

StringRef spell(abi::Precedence Winner) {
  switch (Winner) {
  case abi::Precedence::ThisFunction:
    return "ThisFunction";
  case abi::Precedence::Caller:
    return "Caller";
  case abi::Precedence::Neither:
    return "Neither";
  }
  llvm_unreachable("not a Precedence");
}

StringRef nameOfReferredType(const Hint &Plain, abi::Relative<abi::Type> Type) {
  return nameOfEncodedType(Plain.Types[Type.Offset - 1]);
}

/// As in `p0 * p2`.
void printSet(raw_ostream &Out, uint8_t Set, char Letter, StringRef Operator) {
  ListSeparator Between(Operator);
  for (unsigned I = 0; I < abi::MaxArguments; ++I)
    if (Set >> I & 1)
      Out << Between << Letter << I;
}

void printFormula(raw_ostream &Out, const abi::Argument &Argument) {
  if (Argument.Scale == 0)
    Out << "? * ";
  else if (Argument.Scale != 1)
    Out << unsigned{Argument.Scale} << " * ";
  printSet(Out, Argument.Factors, 'p', " * ");
  if (Argument.Addends)
    printSet(Out << " + ", Argument.Addends, 'p', " + ");
  if (Argument.Added)
    Out << " + " << Argument.Added;
  if (Argument.Flags & abi::AddsUnknown)
    Out << " + ?";
}

void printArgument(raw_ostream &Out, const Hint &Plain,
                   const abi::Argument &Argument) {
  Out << "  a" << unsigned{Argument.Index} << ": ";
  ListSeparator Comma;
  if (Argument.Form == abi::Shape::Constant)
    Out << Comma << "Constant " << Argument.Bytes;
  if (Argument.Of.Offset) {
    Out << Comma << (Argument.Form == abi::Shape::Array ? "Array" : "Header")
        << " of '" << nameOfReferredType(Plain, Argument.Of) << "'";
    if (Argument.Bytes)
      Out << Comma << "Bytes " << Argument.Bytes;
    if (Argument.Overhead)
      Out << Comma << "Overhead " << Argument.Overhead;
  }
  if (Argument.Factors)
    printFormula(Out << Comma << "from ", Argument);
  if (Argument.Slack)
    Out << Comma << "Slack " << Argument.Slack;
  if (Argument.Flags & abi::MayBeChunk)
    Out << Comma << "MayBeChunk";
  if (Argument.Of.Offset && Argument.Factors)
    Out << Comma << "Winner " << spell(Argument.Winner);
  Out << '\n';
}

void printHint(raw_ostream &Out, const Hint &Plain) {
  const abi::Hint &Head = Plain.Head;
  for (const abi::Argument &Argument : Plain.Arguments)
    printArgument(Out, Plain, Argument);
  if (Head.SizeFactors) {
    printSet(Out << "  size: ", Head.SizeFactors, 'a', " * ");
    Out << '\n';
  }
  if (Head.Cast.Offset)
    Out << "  cast: '" << nameOfReferredType(Plain, Head.Cast) << "', Fit "
        << spell(Head.CastFit) << '\n';
  if (!Head.Flags && !Head.MoreFlags)
    return;
  Out << "  flags:";
  for (const auto &[Flag, Name] : HintFlagNames)
    if (Head.Flags & Flag)
      Out << ' ' << Name;
  for (const auto &[Flag, Name] : MoreFlagNames)
    if (Head.MoreFlags & Flag)
      Out << ' ' << Name;
  if (Plain.Pool)
    Out << " WithinPool(" << utohexstr(Plain.Pool) << ')';
  Out << '\n';
}

void printCall(raw_ostream &Out, const CallBase &Call) {
  if (const DILocation *At = Call.getDebugLoc())
    Out << At->getFilename() << ':' << At->getLine() << ':' << At->getColumn()
        << ": ";
  const auto *Callee = dyn_cast<GlobalValue>(Call.getCalledOperand());
  Out << Call.getFunction()->getName() << " calls "
      << (Callee ? Callee->getName() : "a pointer") << '\n';
}

} // namespace

void printHints(Module &M, raw_ostream &Out) {
  HintMarks Marks(M);
  for (const Function &F : M)
    for (const Instruction &I : instructions(F)) {
      const auto *Call = dyn_cast<CallBase>(&I);
      const MDString *Encoded = Call ? Marks.findInEffect(*Call) : nullptr;
      if (!Encoded)
        continue;
      printCall(Out, *Call);
      printHint(Out, decodeHint(Encoded->getString()));
    }
}

} // namespace mprof::pass
