//===- Main.cpp - memprof-cc and memprof-c++ ------------------------------===//
//
// Replaces itself with Clang, so output, signals and the exit status are
// Clang's own. The rest of MemProf is found relative to this file.
//
//===----------------------------------------------------------------------===//

#include "Arguments.h"
#include "Clang.h"
#include "Command.h"
#include "Invocation.h"

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <unistd.h>

using namespace mprof::wrapper;

[[noreturn]] static void failWithErrno(const std::string &What) {
  throw std::system_error(errno, std::generic_category(), What);
}

static std::string findLibDir() {
  char Self[PATH_MAX];
  if (!realpath("/proc/self/exe", Self))
    failWithErrno("cannot resolve /proc/self/exe");
  std::string Prefix = Self;
  Prefix.resize(Prefix.rfind('/'));
  Prefix = Prefix.substr(0, Prefix.rfind('/'));
  std::string Plugin = Prefix + "/lib/MemProf.so";
  if (access(Plugin.c_str(), R_OK) != 0)
    failWithErrno("the wrapper must stay in MemProf's prefix (link to it, do "
                  "not copy it): " +
                  Plugin);
  return Prefix + "/lib";
}

[[noreturn]] static void execute(Words Command) {
  std::vector<char *> Pointers;
  for (std::string &Word : Command)
    Pointers.push_back(Word.data());
  Pointers.push_back(nullptr);
  execvp(Pointers.front(), Pointers.data());
  failWithErrno("cannot run " + Command.front());
}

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
    execute(std::move(Command));
  } catch (const std::exception &Error) {
    std::fprintf(stderr, MPROF_NAME ": error: %s\n", Error.what());
    return EXIT_FAILURE;
  }
}
