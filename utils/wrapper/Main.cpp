//===- Main.cpp - memprof-cc and memprof-c++ ------------------------------===//
//
// Replaces itself with Clang, so output, signals and the exit status are
// Clang's own. Only preprocessing with pools files leaves it more to do.
//
//===----------------------------------------------------------------------===//

#include "Arguments.h"
#include "Clang.h"
#include "Command.h"
#include "Invocation.h"
#include "Pools.h"
#include "Process.h"

#include <cstdio>
#include <cstdlib>
#include <exception>

using namespace mprof::wrapper;

int main(int Argc, char **Argv) {
  try {
    Arguments User = readArguments(Words(Argv + 1, Argv + Argc));
    Invocation Job = classify(User.Expanded);
    if (Job.Links && !Job.ForeignTarget.empty())
      std::fprintf(stderr,
                   MPROF_NAME ": warning: there is no runtime for %s, so the "
                              "program will not be profiled\n",
                   Job.ForeignTarget.c_str());
    Words Command = findClang(Language::MPROF_LANGUAGE);
    for (std::string &Word : composeArguments(User, Job, findLibDir()))
      Command.push_back(std::move(Word));
    if (User.Pools.empty() || Job.MarkedOutput.empty() || !Job.HasInputs ||
        !instruments(User, Job))
      execute(std::move(Command));
    const int Status = runToEnd(std::move(Command));
    if (Status == EXIT_SUCCESS)
      appendMarkersForPools(User.Pools, findLibDir(), Job.MarkedOutput);
    return Status;
  } catch (const std::exception &Error) {
    std::fprintf(stderr, MPROF_NAME ": error: %s\n", Error.what());
    return EXIT_FAILURE;
  }
}
