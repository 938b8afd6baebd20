//===- Process.cpp - Finding programs, and becoming one -------------------===//

#include "Process.h"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <string_view>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace mprof::wrapper {
namespace {

[[noreturn]] void failWithErrno(const std::string &What) {
  throw std::system_error(errno, std::generic_category(), What);
}

std::string resolveProgram(const std::string &Path) {
  char Real[PATH_MAX];
  return access(Path.c_str(), X_OK) == 0 && realpath(Path.c_str(), Real) ? Real
                                                                         : "";
}

} // namespace

std::string findLibDir() {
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

std::string findProgram(const std::string &Name) {
  if (Name.find('/') != std::string::npos)
    return resolveProgram(Name);
  const char *Variable = std::getenv("PATH");
  const std::string_view Folders = Variable ? Variable : "/bin:/usr/bin";
  for (size_t Start = 0; Start <= Folders.size();) {
    const size_t End = std::min(Folders.find(':', Start), Folders.size());
    std::string Path(End > Start ? Folders.substr(Start, End - Start) : ".");
    if (Path = resolveProgram(Path.append("/").append(Name)); !Path.empty())
      return Path;
    Start = End + 1;
  }
  return {};
}

void execute(Words Command) {
  std::vector<char *> Pointers;
  for (std::string &Word : Command)
    Pointers.push_back(Word.data());
  Pointers.push_back(nullptr);
  execvp(Pointers.front(), Pointers.data());
  failWithErrno("cannot run " + Command.front());
}

int runToEnd(Words Command) {
  // If that signal were ignored, there would be no status to wait for.
  std::signal(SIGCHLD, SIG_DFL);
  const pid_t Child = fork();
  if (Child == 0)
    execute(std::move(Command));
  int Status = 0;
  if (Child < 0 || waitpid(Child, &Status, 0) < 0)
    failWithErrno("cannot run " + Command.front());
  if (WIFSIGNALED(Status))
    std::raise(WTERMSIG(Status));
  return WIFEXITED(Status) ? WEXITSTATUS(Status) : EXIT_FAILURE;
}

} // namespace mprof::wrapper
