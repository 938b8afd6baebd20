//===- VariableNames.cpp - From a symbol to a variable's name -------------===//

#include "shapes/VariableNames.h"

#include "llvm/ADT/StringExtras.h"

namespace mprof {
namespace {

/// Clang calls a static in a C function `function.name`. Compilers and linkers
/// append a number, `.llvm.123`, `.lto_priv.0` or a version.
llvm::StringRef undecoratedSymbol(llvm::StringRef Symbol) {
  Symbol = Symbol.split('@').first;
  const auto [First, Rest] = Symbol.split('.');
  const auto [Second, Tail] = Rest.split('.');
  const bool IsSuffix =
      Second.empty() || llvm::isDigit(Second.front()) ||
      (!Tail.empty() &&
       (Second == "llvm" || Second == "lto_priv" || Second == "__uniq"));
  return IsSuffix || First.starts_with("_Z") ? First : Second;
}

/// Erases `[abi:cxx11]`, and the `@core` of a name in a C++ module.
void eraseLinkageTags(std::string &Name) {
  for (size_t At = 0; (At = Name.find("[abi:", At)) != std::string::npos;)
    Name.erase(At, std::min(Name.find(']', At), Name.size()) - At + 1);
  for (size_t At = 0; (At = Name.find('@', At)) != std::string::npos;)
    Name.erase(At, Name.find_first_of(":<>(),* ", At) - At);
}

} // namespace

std::string variableNameOf(std::string_view Symbol, Demangler &Names) {
  if (Symbol.starts_with("_ZT") || Symbol.starts_with("_ZGV"))
    return "";
  std::string Name = Names.demangle(undecoratedSymbol(Symbol));
  eraseLinkageTags(Name);
  if (constexpr std::string_view Prefix = "reference temporary for ";
      Name.starts_with(Prefix))
    Name.erase(0, Prefix.size());
  if (const size_t Scope = Name.rfind("::");
      (Symbol.starts_with("_ZZ") || Symbol.starts_with("_ZGRZ")) &&
      Scope != std::string::npos)
    Name.erase(0, Scope + 2);
  return Name;
}

} // namespace mprof
