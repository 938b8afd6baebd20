//===- LibraryPools.cpp - What the standard libraries keep ----------------===//

#include "analysis/LibraryPools.h"

#include "model/LibraryFrames.h"
#include "text/Names.h"

#include <algorithm>
#include <bit>
#include <fnmatch.h>
#include <span>

namespace mprof {
namespace {

enum Kept : uint8_t { StreamBuffer = 1, Anything = 2 };

/// These give a standard stream its buffer when they first use it.
constexpr const char *StreamCalls[] = {
    "*printf*",         "*scanf*",          "*puts*",
    "*putws*",          "*putc*",           "*putwc*",
    "*gets*",           "*getws*",          "*getc*",
    "*getwc*",          "*getline",         "*getdelim",
    "*fwrite*",         "*fread*",          "perror",
    "_IO_*doallocate",  "setvbuf",          "setlinebuf",
    "__overflow",       "__uflow",          "std::*stream*::*",
    "std::__ostream_*", "std::__istream_*", "std::__put_character_sequence",
    "std::operator<<",  "std::operator>>",  "std::endl",
    "std::print*",      "std::*vprint_*"};

/// These match a pattern above, but hand their block to the caller.
constexpr const char *StringCalls[] = {"*asprintf*"};

/// These fill caches and hand the caller nothing to free.
constexpr const char *CachingCalls[] = {
    // Threads: a stack's table of TLS blocks is cached with the stack.
    "pthread_create", "thrd_create", "std::thread::_M_start_thread",
    "pthread_setspecific", "__cxa_thread_atexit",
    // The loader and the exit handlers.
    "dlopen", "dlmopen", "dlsym", "dlerror", "dlclose", "backtrace", "atexit",
    "on_exit", "__cxa_atexit", "pthread_exit", "pthread_cancel",
    // Locales, time zones, the environment and the user database.
    "setlocale", "*textdomain*", "*gettext", "strerror", "strsignal", "tzset",
    "localtime*", "gmtime*", "mktime", "ctime*", "strftime", "syslog", "setenv",
    "putenv", "getpw*", "getgr*", "gethostby*", "getservby*",
    "std::ios_base::sync_with_stdio", "std::ios_base::Init::Init",
    "std::locale::global"};

/// libstdc++'s reserve for exceptions: up to GCC 12, and since.
constexpr uint64_t EmergencyPoolSizes[] = {72704, 73728};
constexpr uint64_t MinStreamBuffer = 1024;

bool isAmong(const std::string &Name, std::span<const char *const> Globs) {
  return std::ranges::any_of(Globs, [&](const char *Glob) {
    return fnmatch(Glob, Name.c_str(), 0) == 0;
  });
}

uint8_t keptBy(const Function &F) {
  const std::string Name = shortFunctionName(F.Name);
  if (isAmong(Name, CachingCalls))
    return Anything;
  return isAmong(Name, StreamCalls) && !isAmong(Name, StringCalls)
             ? StreamBuffer
             : 0;
}

} // namespace

LibraryPools::LibraryPools(const Profile &P) : P(P), Keeps(P.Stacks.size()) {
  const std::vector<bool> IsLibrary = findLibraryFrames(P);
  constexpr uint8_t NotYetKnown = UINT8_MAX;
  std::vector<uint8_t> ByFunction(P.Functions.size(), NotYetKnown);
  for (StackId Id = 1; Id < P.Stacks.size(); ++Id) {
    const auto [Caller, Where] = P.Stacks[Id];
    if (!IsLibrary[Where])
      continue;
    const FunctionId Callee = P.Locations[Where].Function;
    if (ByFunction[Callee] == NotYetKnown)
      ByFunction[Callee] = keptBy(P.Functions[Callee]);
    Keeps[Id] = Keeps[Caller];
    // Another library's `widgets_new` is no `gets`.
    if (!isInOtherLibrary(P.Locations[Where]))
      Keeps[Id] |= ByFunction[Callee];
  }
}

bool LibraryPools::contains(const Record &R) const {
  const Amount Live = P.samplesOf(R).live();
  if (R.Allocator != HeapAllocator || Live.Calls == 0)
    return false;
  if (Keeps[R.Stack] & Anything)
    return true;

  const uint64_t Size = Live.Bytes / Live.Calls;
  if (Size * Live.Calls != Live.Bytes)
    return false;
  if (R.Type == UnknownType &&
      std::ranges::count(EmergencyPoolSizes, Size) != 0)
    return !hasRebuiltFrame(P, R.Stack);
  // A merged profile has these for each process.
  constexpr uint64_t StandardStreams = 3;
  return (Keeps[R.Stack] & StreamBuffer) && Size >= MinStreamBuffer &&
         std::has_single_bit(Size) &&
         (P.Run.Merged || Live.Calls <= StandardStreams);
}

} // namespace mprof
