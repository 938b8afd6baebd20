//===- ExecHooks.cpp - Ends that run no exit handler ----------------------===//
//
// A child that never allocated removes its profile on the way out: see
// UnusedProfiles.h. Any other process may be due a scan. Only the shared
// runtime has these hooks.
//
//===----------------------------------------------------------------------===//

#include "recorder/Process.h"
#include "recorder/Scans.h"
#include "system/NextFunction.h"

#include <stdarg.h>
#include <unistd.h>

namespace mprof::rt {
namespace {

using Words = char *const *;

NextFunction<int(const char *, Words, Words)> Execve("execve"),
    Execvpe("execvpe");
NextFunction<int(const char *, Words)> Execv("execv"), Execvp("execvp");
NextFunction<int(int, Words, Words)> Fexecve("fexecve");
NextFunction<int(int, const char *, Words, Words, int)> Execveat("execveat");
NextFunction<void(int)> Exit("_exit");

[[gnu::constructor]] void findNextFunctions() {
  [](auto &...Each) { (Each.get(), ...); }(Execve, Execvpe, Execv, Execvp,
                                           Fexecve, Execveat, Exit);
}

template <class Function, class... Arguments>
int replaceImage(NextFunction<Function> &Exec, Arguments... Argument) {
  const LiveFrames Live;
  scanBeforeExec(Live);
  const bool HadProfile = removeUnusedProfiles();
  const int Result = Exec.get()(Argument...);
  if (HadProfile)
    prepareProfile();
  return Result;
}

/// Gathers the arguments of `execl` and its kin, up to their null, for `Exec`.
template <class Action>
int withList(const char *First, va_list &Rest, Action Exec) {
  va_list Counted;
  va_copy(Counted, Rest);
  size_t Count = 1;
  for (const char *Word = First; Word; Word = va_arg(Counted, char *))
    ++Count;
  va_end(Counted);
  auto **List = static_cast<char **>(__builtin_alloca(Count * sizeof(char *)));
  List[0] = const_cast<char *>(First);
  for (size_t I = 1; I < Count; ++I)
    List[I] = va_arg(Rest, char *);
  const int Result = Exec(List);
  va_end(Rest);
  return Result;
}

[[gnu::noinline]] void leave(int Status) {
  removeUnusedProfiles();
  Exit.get()(Status);
}

} // namespace
} // namespace mprof::rt

using namespace mprof::rt;

// NOLINTBEGIN(readability-identifier-naming)
MEMPROF_EXPORT int execve(const char *Path, Words List,
                          Words Variables) noexcept {
  return replaceImage(Execve, Path, List, Variables);
}

MEMPROF_EXPORT int execvpe(const char *Name, Words List,
                           Words Variables) noexcept {
  return replaceImage(Execvpe, Name, List, Variables);
}

MEMPROF_EXPORT int execv(const char *Path, Words List) noexcept {
  return replaceImage(Execv, Path, List);
}

MEMPROF_EXPORT int execvp(const char *Name, Words List) noexcept {
  return replaceImage(Execvp, Name, List);
}

MEMPROF_EXPORT int fexecve(int Program, Words List, Words Variables) noexcept {
  return replaceImage(Fexecve, Program, List, Variables);
}

MEMPROF_EXPORT int execveat(int Folder, const char *Path, Words List,
                            Words Variables, int Flags) noexcept {
  return replaceImage(Execveat, Folder, Path, List, Variables, Flags);
}

MEMPROF_EXPORT int execl(const char *Path, const char *First, ...) noexcept {
  va_list Rest;
  va_start(Rest, First);
  return withList(First, Rest,
                  [=](Words List) { return replaceImage(Execv, Path, List); });
}

MEMPROF_EXPORT int execlp(const char *Name, const char *First, ...) noexcept {
  va_list Rest;
  va_start(Rest, First);
  return withList(First, Rest,
                  [=](Words List) { return replaceImage(Execvp, Name, List); });
}

MEMPROF_EXPORT int execle(const char *Path, const char *First, ...) noexcept {
  va_list Rest;
  va_start(Rest, First);
  return withList(First, Rest, [&](Words List) {
    return replaceImage(Execve, Path, List, va_arg(Rest, Words));
  });
}

MEMPROF_EXPORT void _exit(int Status) {
  const LiveFrames Live;
  scanAtEnd(Live);
  leave(Status);
  __builtin_unreachable();
}

MEMPROF_EXPORT void _Exit(int Status) noexcept { _exit(Status); }
// NOLINTEND(readability-identifier-naming)
