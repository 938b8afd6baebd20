//===- FrameNames.cpp - The names of functions and files ------------------===//

#include "support/FrameNames.h"

#include "support/KnownCallees.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace mprof::pass {
namespace {

bool isConstructorOrDestructor(const std::string &Name) {
  ItaniumPartialDemangler Demangler;
  return !Demangler.partialDemangle(Name.c_str()) && Demangler.isCtorOrDtor();
}

/// Turns C1 into C2, and D0 and D1 into D2.
void useBaseVariant(std::string &Name) {
  for (size_t I = 3; I + 2 < Name.size(); ++I) {
    const StringRef Code = StringRef(Name).substr(I, 2);
    if ((Code != "C1" && Code != "D1" && Code != "D0") ||
        !StringRef("EIB").contains(Name[I + 2]))
      continue;
    // The letters may be part of a name, as in `ABC1`. They are the variant
    // only if changing them stops the symbol from being a constructor or
    // destructor.
    std::string Spoiled = Name;
    Spoiled[I + 1] = '9';
    if (isConstructorOrDestructor(Name) &&
        !isConstructorOrDestructor(Spoiled)) {
      Name[I + 1] = '2';
      return;
    }
  }
}

bool isMemberOperatorNew(StringRef Symbol) {
  if (!Symbol.starts_with("_ZN") ||
      !(Symbol.contains("nwE") || Symbol.contains("naE")))
    return false;
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Symbol.str().c_str()))
    return false;
  char *BareName = Demangler.getFunctionBaseName(nullptr, nullptr);
  const bool IsNew = BareName && isHiddenFunction("", BareName);
  std::free(BareName);
  return IsNew;
}

} // namespace

std::string sourceFunctionName(StringRef Symbol) {
  Symbol.consume_front("\1");
  std::string Name = Symbol.take_front(Symbol.find('.', 1)).str();
  if (Symbol.starts_with("_ZN") || Symbol.starts_with("_ZZ"))
    useBaseVariant(Name);
  return Name;
}

bool isThunk(StringRef Symbol) {
  return Symbol.starts_with("_ZTh") || Symbol.starts_with("_ZTv") ||
         Symbol.starts_with("_ZTc");
}

bool isHiddenFunction(StringRef Symbol, StringRef BareName) {
  if (isThunk(Symbol) || isAllocatorName(Symbol) ||
      Symbol.starts_with("__mprof_"))
    return true;
  if (BareName.empty())
    return isMemberOperatorNew(Symbol);
  BareName = BareName.take_front(BareName.find('<'));
  return BareName == "operator new" || BareName == "operator new[]";
}

std::string sourceFileName(const DIFile &File, StringRef CompilationDirectory) {
  SmallString<128> Path;
  // Clang moves what a path shares with its own directory out of the name.
  if (sys::path::is_relative(File.getFilename()) &&
      File.getDirectory() != CompilationDirectory)
    Path = File.getDirectory();
  sys::path::append(Path, File.getFilename());
  // Clang finds libstdc++ as /usr/bin/../lib/gcc/.../../../../include/c++.
  SmallString<128> Direct;
  if (sys::path::is_absolute(Path) && Path.str().contains("/../") &&
      !sys::fs::real_path(Path, Direct))
    return Direct.str().str();
  return sys::path::remove_leading_dotslash(Path).str();
}

} // namespace mprof::pass
