//===- Clang.cpp - Finding the matching Clang -----------------------------===//
//
// MEMPROF_CLANG comes first, then the Clang that MemProf was built against,
// then clang-N on the PATH. Only the second is trusted without asking for its
// version, which costs a process.
//
//===----------------------------------------------------------------------===//

#include "Clang.h"

#include "Process.h"

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <unistd.h>

namespace mprof::wrapper {
namespace {

constexpr const char *VersionedName = "clang-" MPROF_LLVM_MAJOR;
constexpr const char *ProbeVariable = "MEMPROF_CLANG_PROBE";

/// Returns the first line of `Program --version`, or nothing.
std::string askVersion(const char *Program) {
  // The variable spares us quoting, and tells a wrapper that it is the one
  // being asked.
  setenv(ProbeVariable, Program, /*replace=*/1);
  std::FILE *Pipe =
      popen("exec \"$MEMPROF_CLANG_PROBE\" --version 2>/dev/null", "r");
  unsetenv(ProbeVariable);
  if (!Pipe)
    return {};
  char Text[4096];
  std::string Output(Text, std::fread(Text, 1, sizeof Text, Pipe));
  pclose(Pipe);
  return Output.substr(0, Output.find('\n'));
}

Words checkedClang(const char *Program, Language Source) {
  std::string Version = askVersion(Program);
  if (Version.find("clang version " MPROF_LLVM_MAJOR ".") == std::string::npos)
    throw std::runtime_error(
        "this MemProf needs Clang " MPROF_LLVM_MAJOR ", but '" +
        std::string(Program) + "' " +
        (Version.empty() ? "does not run" : "is " + Version) + "; install " +
        VersionedName + ", or set MEMPROF_CLANG to its path");
  return {Program,
          Source == Language::C ? "--driver-mode=gcc" : "--driver-mode=g++"};
}

} // namespace

Words findClang(Language Source) {
  if (std::getenv(ProbeVariable))
    throw std::runtime_error("a wrapper cannot stand in for Clang");
  const char *Chosen = std::getenv("MEMPROF_CLANG");
  if (Chosen && *Chosen)
    return checkedClang(Chosen, Source);
  // The versioned name shows that no upgrade has replaced the plain ones.
  const std::string Folder = MPROF_LLVM_BIN "/";
  if (access((Folder + VersionedName).c_str(), X_OK) == 0)
    return {Folder + (Source == Language::C ? "clang" : "clang++")};
  return checkedClang(VersionedName, Source);
}

std::string findLLVMTool(const std::string &Name) {
  const std::string Clang = findProgram(findClang(Language::C).front());
  const std::string Versioned = Name + "-" MPROF_LLVM_MAJOR;
  // Links stay as they are, since llvm-ranlib knows itself by its name.
  for (const std::string &Tool :
       {Clang.substr(0, Clang.rfind('/') + 1) + Name, Versioned, Name})
    if (!findProgram(Tool).empty())
      return Tool;
  throw std::runtime_error("there is no " + Name + " beside " + Clang +
                           ", and no " + Versioned + " on the PATH");
}

} // namespace mprof::wrapper
