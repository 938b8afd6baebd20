//===- SystemCall.h - The runtime's only way to the kernel ------*- C++ -*-===//
//
// A program may confine itself with seccomp, so that a call which it does not
// make itself is fatal. The runtime keeps a copy of each filter, and makes no
// call that one of them would not allow. So it must never call one of libc's
// wrappers; test/runtime/linking/imports.test sees to that.
//
// These are async-signal-safe, leave `errno` alone, are no cancellation points,
// and cannot reach a function that the program defined.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_SUPPORT_SYSTEMCALL_H
#define MEMPROF_RUNTIME_SUPPORT_SYSTEMCALL_H

#include "support/SeccompFilter.h"

#include <errno.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <sys/types.h>

#include <array>

// Elsewhere the runtime needs libc's `syscall`, and so cannot stand in for it.
#if defined(__x86_64__) || defined(__aarch64__)
#define MEMPROF_SEES_SECCOMP
#endif

namespace mprof::rt {

using SystemCallArguments = std::array<long, 6>;

/// The error of a call that was not made, since a filter would not allow it.
inline constexpr int Forbidden = ECANCELED;

/// These return the result, or the negative of an errno value.
long unfilteredSystemCall(long Number, const SystemCallArguments &Arguments);
long filteredSystemCall(long Number, const SystemCallArguments &Arguments);

template <class... Words> long systemCall(long Number, Words... Word) {
  // NOLINTNEXTLINE(google-readability-casting): for integers and pointers.
  return filteredSystemCall(Number, {(long)Word...});
}

/// The errno value in a result, or 0.
inline int errorIn(long Result) {
  constexpr long LastError = 4095;
  return Result < 0 && Result >= -LastError ? static_cast<int>(-Result) : 0;
}

/// Sets `errno` from a result, for a hook to return.
inline long asLibcReturns(long Result) {
  if (!errorIn(Result))
    return Result;
  errno = errorIn(Result);
  return -1;
}

bool isAllowed(long Number, const SystemCallArguments &Arguments);

/// Zero where a filter forbids asking.
pid_t processId();

/// Whether the caller is the process `Pid`. It is, unless the kernel says no.
bool isProcess(pid_t Pid);

/// Lasts for good. A filter binds the thread that installs it and that thread's
/// later descendants. Descent is not known, so every later thread obeys it.
struct Confinement {
  std::span<const sock_filter> Filter;
  /// It and the filters before it bind the threads that exist already, too.
  bool IsForAllThreads = false;
  uint64_t Installer = 0, LastThreadBefore = 0; ///< As in threadSerial.
  bool IsWithdrawn = false;                     ///< The kernel refused it.
  Confinement *Next = nullptr;
};

/// Comes before the program gives the filter to the kernel.
void addConfinement(Confinement &Added);

/// Gives the calls that other threads have already checked time to be made.
void awaitCallsUnderWay();

bool isConfined();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SUPPORT_SYSTEMCALL_H
