//===- CallMatching.cpp - Which IR call is which source call --------------===//

#include "hints/CallMatching.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

#include <set>

using namespace llvm;

namespace mprof::pass {
namespace {

using Position = CallsByPosition::Position;
using MatchHandler = function_ref<void(CallBase &, const SourceCall &)>;

void forEachCall(Function &F, function_ref<void(CallBase &, Position)> Visit) {
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || isa<IntrinsicInst>(Call) || Call->isInlineAsm())
      continue;
    const DILocation *At = Call->getDebugLoc();
    Visit(*Call, At ? Position(At->getLine(), At->getColumn()) : Position());
  }
}

/// What the source may call `Symbol`: the name itself and, if it is mangled,
/// whatever in it looks like an identifier after its length.
SmallVector<StringRef> identifiersIn(StringRef Symbol) {
  SmallVector<StringRef> Found = {Symbol.split('.').first};
  if (!Symbol.starts_with("_Z"))
    return Found;
  // An identifier may end in digits, so a length may start at any digit.
  for (; !Symbol.empty(); Symbol = Symbol.drop_front()) {
    StringRef Rest = Symbol;
    size_t Length = 0;
    if (isDigit(Rest.front()) && !Rest.consumeInteger(10, Length) &&
        Length <= Rest.size())
      Found.push_back(Rest.take_front(Length));
  }
  return Found;
}

/// The calls at one line and column: many, where a macro expands.
class Spot {
public:
  /// Those of the source come first.
  void add(const SourceCall &Call) {
    Groups[{Call.Kind, Call.Callee, Call.ReturnsPointer}].InSource.push_back(
        &Call);
    if (Call.Kind == CalleeKind::Operator)
      Operators.insert(Call.Callee);
  }

  void add(CallBase &Call) {
    bool IsNamedInSource = false;
    if (const auto *Callee = dyn_cast<GlobalValue>(Call.getCalledOperand())) {
      const StringRef Symbol =
          GlobalValue::dropLLVMManglingEscape(Callee->getName());
      for (const StringRef Name : identifiersIn(Symbol))
        IsNamedInSource |= join(Call, CalleeKind::Named, Name);
      for (const StringRef Part : Operators)
        if (Symbol.contains(Part))
          IsNamedInSource |= join(Call, CalleeKind::Operator, Part);
    } else {
      join(Call, CalleeKind::Indirect, "");
    }
    if (!IsNamedInSource)
      Unnamed[Call.getType()->isPointerTy()].push_back(&Call);
  }

  void match(MatchHandler Matched) const {
    for (const Group &Alike : make_second_range(Groups))
      match(Alike, Matched);
  }

private:
  /// Calls that only their order tells apart.
  struct Group {
    SmallVector<const SourceCall *, 1> InSource;
    SmallVector<CallBase *, 1> InCode;
  };

  /// Returns whether the source has such a callee here, whatever it returns.
  bool join(CallBase &Call, CalleeKind Kind, StringRef Callee) {
    const bool ReturnsPointer = Call.getType()->isPointerTy();
    const auto Found = Groups.find({Kind, Callee, ReturnsPointer});
    if (Found == Groups.end())
      return Groups.contains({Kind, Callee, !ReturnsPointer});
    auto &InCode = Found->second.InCode;
    if (InCode.empty() || InCode.back() != &Call)
      InCode.push_back(&Call);
    return true;
  }

  void match(const Group &Alike, MatchHandler Matched) const {
    const ArrayRef<const SourceCall *> Sources = Alike.InSource;
    const SourceCall &First = *Sources.front();
    ArrayRef<CallBase *> Calls = Alike.InCode;
    if (Calls.size() < Sources.size() && First.Kind == CalleeKind::Indirect) {
      // Clang saw through a pointer or a virtual call.
      Calls = Unnamed[First.ReturnsPointer];
      if (Calls.size() != Sources.size())
        return;
    }
    if (Calls.size() == Sources.size()) {
      for (const auto [Call, Source] : zip(Calls, Sources))
        Matched(*Call, *Source);
    } else if (all_of(Sources, [&](const SourceCall *Source) {
                 return Source->Hint == First.Hint;
               })) {
      for (CallBase *Call : Calls)
        Matched(*Call, First);
    }
  }

  std::map<std::tuple<CalleeKind, StringRef, bool>, Group> Groups;
  /// There are only a few kinds.
  std::set<StringRef> Operators;
  /// The calls whose callee the source does not name here, by whether they
  /// return a pointer.
  SmallVector<CallBase *, 1> Unnamed[2];
};

} // namespace

CallsByPosition::CallsByPosition(ArrayRef<SourceCall> All) {
  for (const SourceCall &Call : All)
    Calls[{Call.Line, Call.Column}].push_back(&Call);
}

std::vector<SourceCall> CallsByPosition::callsIn(Function &F) const {
  std::vector<SourceCall> Result;
  if (Calls.empty())
    return Result;
  std::set<Position> Taken;
  forEachCall(F, [&](CallBase &, Position At) {
    const auto Found = Calls.find(At);
    if (Found != Calls.end() && Taken.insert(At).second)
      append_range(Result, make_pointee_range(Found->second));
  });
  return Result;
}

void matchCalls(Function &F, ArrayRef<SourceCall> Calls, MatchHandler Matched) {
  if (Calls.empty())
    return;
  std::map<Position, Spot> Spots;
  for (const SourceCall &Call : Calls)
    Spots[{Call.Line, Call.Column}].add(Call);
  forEachCall(F, [&](CallBase &Call, Position At) {
    if (const auto Found = Spots.find(At); Found != Spots.end())
      Found->second.add(Call);
  });
  for (const Spot &Here : make_second_range(Spots))
    Here.match(Matched);
}

} // namespace mprof::pass
