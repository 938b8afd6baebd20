//===- Process.h - Start-up, fork and exit ----------------------*- C++ -*-===//
//
// A process starts at its first allocation, which may come before any
// constructor. A forked child starts again in the same way: it finds the
// runtime's tables zeroed by the kernel, so this holds for any kind of fork.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_PROCESS_H
#define MEMPROF_RUNTIME_PROCESS_H

namespace mprof::rt {

struct ThreadState;

/// Returns false if this process cannot have a profile, even in memory. Runs
/// inside a BusyScope, without the runtime lock.
bool startProcess();

/// Starts the process if need be, then the calling thread. Returns null if
/// nothing can be counted. Runs inside a BusyScope.
ThreadState *startThread();

/// Records nothing from now on, and marks the profile so that no check passes
/// on it. Runs inside a BusyScope.
void giveUpRecording();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_PROCESS_H
