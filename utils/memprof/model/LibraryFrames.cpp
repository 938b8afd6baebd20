//===- LibraryFrames.cpp - Telling the user's code apart ------------------===//

#include "model/LibraryFrames.h"

#include "model/StackIndex.h"

#include <algorithm>
#include <climits>

namespace mprof {
namespace {

bool isLibraryFile(std::string_view File) {
  static constexpr std::string_view Roots[] = {
      "/usr/include/", "/usr/local/include/", "/usr/lib/", "/usr/bin/../"};
  static constexpr std::string_view Folders[] = {"/include/c++/", "/lib/clang/",
                                                 "include/memprof/"};
  File = File.substr(0, PATH_MAX);
  return std::ranges::any_of(
             Roots, [&](auto Root) { return File.starts_with(Root); }) ||
         std::ranges::any_of(Folders, [&](auto Folder) {
           return File.find(Folder) != std::string_view::npos;
         });
}

/// Goes by the mangled name.
bool isInStandardNamespace(std::string_view Name) {
  static constexpr std::string_view Scopes[] = {"St", "Sa", "Sb", "Ss",
                                                "Si", "So", "Sd", "9__gnu_cxx"};
  if (!Name.starts_with("_Z"))
    return false;
  // Local names, nested names and qualifiers of `this` come first.
  Name.remove_prefix(
      std::min(Name.substr(0, 16).find_first_not_of("ZNKVRO", 2), Name.size()));
  return std::ranges::any_of(
      Scopes, [&](auto Scope) { return Name.starts_with(Scope); });
}

} // namespace

bool isLibraryFrame(const Profile &P, const Location &Where) {
  return Where.File.empty() || isLibraryFile(Where.File) ||
         isInStandardNamespace(P.Functions[Where.Function].LinkageName);
}

bool isInOtherLibrary(const Location &Where) {
  static constexpr std::string_view Standard[] = {"libc.so", "libstdc++.so",
                                                  "libc++.so", "libc++abi.so"};
  return !Where.Module.empty() &&
         std::ranges::none_of(Standard, [&](auto Name) {
           return libraryNameOf(Where).starts_with(Name);
         });
}

bool hasRebuiltFrame(const Profile &P, StackId Stack) {
  while (Stack != EmptyStack && P.innermost(Stack).File.empty())
    Stack = P.Stacks[Stack].Caller;
  return Stack != EmptyStack;
}

bool hasRebuiltFrame(const Profile &P) {
  return std::ranges::any_of(
      P.Locations, [](const Location &Where) { return !Where.File.empty(); });
}

FunctionId plainCalleeOf(const Profile &P, StackId Stack) {
  FunctionId Callee = 0;
  for (; Stack != EmptyStack && P.innermost(Stack).File.empty();
       Stack = P.Stacks[Stack].Caller)
    Callee = P.innermost(Stack).Function;
  return Callee;
}

std::vector<bool> findLibraryFrames(const Profile &P) {
  std::vector<bool> IsLibrary;
  IsLibrary.reserve(P.Locations.size());
  for (const Location &Where : P.Locations)
    IsLibrary.push_back(isLibraryFrame(P, Where));
  return IsLibrary;
}

StackTree dropFrames(const Profile &P, const std::vector<bool> &IsDropped) {
  StackTree Tree = {{StackNode()}, std::vector<StackId>(P.Stacks.size())};
  std::vector<bool> HasKeptFrame(P.Stacks.size());
  StackIndex Index;

  for (StackId Id = 1; Id < P.Stacks.size(); ++Id) {
    const auto [Caller, Where] = P.Stacks[Id];
    HasKeptFrame[Id] = HasKeptFrame[Caller] || !IsDropped[Where];
    if (IsDropped[Where] && HasKeptFrame[Caller]) {
      Tree.NodeOf[Id] = Tree.NodeOf[Caller];
      continue;
    }
    const bool IsFirstKept = HasKeptFrame[Id] && !HasKeptFrame[Caller];
    const StackId Parent = IsFirstKept ? EmptyStack : Tree.NodeOf[Caller];
    Tree.NodeOf[Id] = Index.add(Tree.Nodes, {Parent, Where});
  }
  return Tree;
}

} // namespace mprof
