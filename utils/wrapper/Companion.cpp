//===- Companion.cpp - The LLVM tools that CMake seeks beside a compiler --===//
//
// CMake reads `memprof-c++` as a toolchain with the prefix `memprof-`, and
// looks for its scanner and its archiver for LTO under that prefix. Each such
// program is this file, and runs the LLVM tool MPROF_TOOL.
//
// The scanner is given a compile command after `--`, which it interprets and
// never runs. So a wrapper there is replaced by what that wrapper would run.
//
//===----------------------------------------------------------------------===//

#include "Clang.h"
#include "Command.h"
#include "Process.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string_view>

using namespace mprof::wrapper;

/// The command of another compiler stays as it is.
static Words unwrap(const Words &Compile) {
  const std::string Compiler = findProgram(Compile.front());
  const bool IsC = Compiler.ends_with("/memprof-cc");
  if (!IsC && !Compiler.ends_with("/memprof-c++"))
    return Compile;

  Arguments User = readArguments(Words(Compile.begin() + 1, Compile.end()));
  // The plugin changes nothing that a scan sees.
  User.WantsInstrumentation = false;
  Words Command = findClang(IsC ? Language::C : Language::Cxx);
  // The scanner finds the standard headers from this path, not from the PATH.
  if (!Command.front().starts_with('/'))
    Command.front() = findProgram(Command.front());
  const Words Rest =
      composeArguments(User, classify(User.Expanded), findLibDir());
  Command.insert(Command.end(), Rest.begin(), Rest.end());
  return Command;
}

int main(int Argc, char **Argv) {
  try {
    Words Command(Argv, Argv + Argc);
    Command.front() = findLLVMTool(MPROF_TOOL);
    if (auto Dashes = std::ranges::find(Command, "--");
        std::string_view(MPROF_TOOL) == "clang-scan-deps" &&
        Command.end() - Dashes > 1) {
      const Words Compile = unwrap(Words(Dashes + 1, Command.end()));
      Command.erase(Dashes + 1, Command.end());
      Command.insert(Command.end(), Compile.begin(), Compile.end());
    }
    execute(std::move(Command));
  } catch (const std::exception &Error) {
    std::fprintf(stderr, "memprof-" MPROF_TOOL ": error: %s\n", Error.what());
    return EXIT_FAILURE;
  }
}
