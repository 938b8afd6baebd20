//===- Folded.cpp - Folded stacks, for flame graphs -----------------------===//
//
// One line for each chain of functions and type, outermost frame first.
//
//===----------------------------------------------------------------------===//

#include "export/Formats.h"
#include "export/FrameText.h"
#include "holdings/OwnerTree.h"
#include "text/Text.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace mprof {
namespace {

/// For each stack, the first one that has the same functions on any lines.
std::vector<StackId> representativeStacks(const Profile &P) {
  std::vector<StackId> Representative(P.Stacks.size(), EmptyStack);
  llvm::DenseMap<std::pair<StackId, FunctionId>, StackId> First;
  for (StackId Id = EmptyStack + 1; Id < P.Stacks.size(); ++Id) {
    const std::pair Key(Representative[P.Stacks[Id].Caller],
                        P.innermost(Id).Function);
    Representative[Id] = First.try_emplace(Key, Id).first->second;
  }
  return Representative;
}

/// A name that ends in a space and a number would be read as a second figure.
std::string foldedName(std::string_view Name) {
  std::string Text = escapeCharacter(Name, ';');
  const size_t Last = Text.find_last_not_of("0123456789.");
  if (Last != std::string::npos && Text[Last] == ' ')
    Text.replace(Last, 1, escapeCharacter(" ", ' '));
  return Text;
}

} // namespace

void exportFolded(const Profile &P, const ExportOptions &Options,
                  llvm::raw_ostream &Out) {
  const std::vector<StackId> Representative = representativeStacks(P);
  llvm::MapVector<std::pair<StackId, TypeId>, uint64_t> Lines;
  for (const Record &R : P.Records) {
    const uint64_t Value = valueOf(R.Figures, Options.Metric);
    if (R.Allocator != Options.Allocator || Value == 0)
      continue;
    uint64_t &Sum = Lines[{Representative[R.Stack], R.Type}];
    Sum = saturatingAdd(Sum, Value);
  }

  std::vector<std::string> Names;
  Names.reserve(P.Functions.size());
  for (FunctionId Id = 0; Id < P.Functions.size(); ++Id)
    Names.push_back(foldedName(functionText(P, Id)));

  for (const auto &[Key, Sum] : Lines) {
    const auto [Stack, Type] = Key;
    const std::vector<LocationId> Frames = exportedFrames(P, Stack);
    llvm::interleave(
        llvm::reverse(Frames), Out,
        [&](LocationId Id) { Out << Names[P.Locations[Id].Function]; }, ";");
    if (Type != UnknownType)
      Out << ';' << foldedName(typeFrameText(P.Types[Type]));
    Out << ' ' << Sum << '\n';
  }
}

void exportFoldedOwners(const HoldingSelection &Chosen,
                        const ExportOptions &Options, llvm::raw_ostream &Out) {
  const OwnerTree Tree(Chosen);
  for (OwnerId Id = TopOwner + 1; Id < Tree.size(); ++Id)
    for (const auto &[Type, Sum] : Tree[Id].Types) {
      const uint64_t Value =
          Options.Metric == Metric::Calls ? Sum.Calls : Sum.Bytes;
      if (Value == 0)
        continue;
      llvm::interleave(
          Tree.pathOf(Id), Out,
          [&](std::string_view Step) { Out << foldedName(printable(Step)); },
          ";");
      if (Type != UnknownType)
        Out << ';' << foldedName(typeFrameText(Chosen.profile().Types[Type]));
      Out << ' ' << Value << '\n';
    }
}

} // namespace mprof
