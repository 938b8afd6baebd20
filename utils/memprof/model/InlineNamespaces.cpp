//===- InlineNamespaces.cpp - Drops them from demangled names -------------===//

#include "model/InlineNamespaces.h"

#include "memprof/inline_namespaces.h"

#include <algorithm>
#include <cctype>

namespace mprof {
namespace {

/// Scopes are compared whole, so this bounds the work for a name.
constexpr size_t MaxScopeLength = 256;

bool isInIdentifier(unsigned char C) {
  return std::isalnum(C) || C == '_' || C == '$' || C >= 0x80;
}

/// `Scope` ends in `Last`.
bool isWellKnown(std::string_view Scope, std::string_view Last) {
  static constexpr std::string_view Standard[] = {"__cxx11",
                                                  "__1",
                                                  "__2",
                                                  "_V2",
                                                  "__n4861",
                                                  "fundamentals_v1",
                                                  "fundamentals_v2",
                                                  "literals",
                                                  "string_literals",
                                                  "chrono_literals"};
  if (inline_namespaces::isStandard(Scope))
    return std::ranges::count(Standard, Last) != 0;
  return Scope.starts_with("absl::lts_") || Scope.starts_with("absl::debian");
}

} // namespace

std::string withoutInlineNamespaces(std::string_view Name,
                                    const std::set<std::string_view> &Listed) {
  std::string Kept;
  size_t ScopeStart = 0;
  while (!Name.empty()) {
    const std::string_view Word(Name.begin(),
                                std::ranges::find_if_not(Name, isInIdentifier));
    Kept += Word;
    Name.remove_prefix(Word.size());
    if (Name.starts_with("::")) {
      Name.remove_prefix(2);
      // After `Box<int>`, the scope starts with `::` and matches nothing.
      const auto Scope = std::string_view(Kept).substr(ScopeStart);
      if (Scope.size() <= MaxScopeLength &&
          (Listed.contains(Scope) || isWellKnown(Scope, Word)))
        Kept.resize(Kept.size() - Word.size());
      else
        Kept += "::";
    } else if (!Name.empty()) {
      Kept += Name.front();
      Name.remove_prefix(1);
      ScopeStart = Kept.size();
    }
  }
  return Kept;
}

} // namespace mprof
