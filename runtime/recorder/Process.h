//===- Process.h - Starting a process or a thread ---------------*- C++ -*-===//
//
// A process starts at its first allocation, which may come before any
// constructor. A forked child starts again in the same way: it finds the
// runtime's tables zeroed by the kernel, so this holds for any kind of fork.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_RECORDER_PROCESS_H
#define MEMPROF_RUNTIME_RECORDER_PROCESS_H

#include <stdint.h>

namespace mprof::rt {

struct Options;
struct ThreadState;

/// Returns false if this process cannot have a profile, even in memory. Runs
/// inside a BusyScope, without the runtime lock.
bool startProcess();

/// Starts the process if need be, then the calling thread. Returns null if
/// nothing can be counted. Runs inside a BusyScope.
ThreadState *startThread();

/// Defined beside the runtime's constructor, which a static link would drop if
/// nothing referred to its file.
extern const char LifetimeAnchor;

/// Defined in entry/ScanAnchor.cpp, which knows every table. Runs when a
/// process has its profile. `Phase` stays zero until it may be scanned.
void fillScanAnchor(const uint32_t &Phase);

/// Runs once, in a constructor: the C library may allocate for it.
void followForksAndThreads();

/// Call this before touching the block table while `Local.State` is null.
void noticeFork();

/// Gives a forked child its profile now, in case it later loses the right to
/// make one.
void prepareProfile();

/// For a process that is about to end or call `exec`. Returns whether its own
/// was one of them. Async-signal-safe.
bool removeUnusedProfiles();

/// For a signal handler that jumps out of the runtime, never to come back.
void abandonRuntime();

/// Asks the kernel nothing, so the child of a `vfork` gets its parent's answer.
bool hasStarted();

/// False in a forked child that has yet to start.
bool hasOwnProfile();

const Options &givenOptions();

/// Records nothing from now on, and marks the profile so that no check passes
/// on it. Runs inside a BusyScope.
void giveUpRecording();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_RECORDER_PROCESS_H
