//===- LiveTarget.h - A running process, stopped for a while ----*- C++ -*-===//
//
// Any thread may stop a process, and any may let it go: a thread of the
// Target's own does the tracing. It takes no exit status of a process, and
// needs no report of a stop.
//
// The kernel tells every thread of a tracer about its tracees. So a caller that
// waits for children meanwhile, with whatever options, must expect
// - SIGCHLD,
// - stops (WIFSTOPPED, CLD_TRAPPED), which it must ignore and not act on,
// - and the ends of threads or descendants, under ids that it does not know.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_TARGET_LIVETARGET_H
#define MEMPROF_TOOL_TARGET_LIVETARGET_H

#include "target/Target.h"

#include <functional>

namespace mprof {

struct StopHooks {
  /// Gives anchor::Anchor::AfterTransfer, if the stop has cut a transfer short.
  std::function<uint64_t(const Target &)> FindTransferCode = {};
  /// For a process with a thread that waits in a system call until this runs,
  /// with its registers saved on its stack. It runs before the other threads go
  /// on: at exit, they would do so among objects that have been destroyed. If
  /// ptrace is refused, such a process is read as it is, with a Doubt if it has
  /// other threads.
  std::function<void()> EndWait = {};
  uint64_t WaiterPointer = 0; ///< That thread's thread pointer.
};

/// Stops all threads of a process until the result is destroyed or the tool
/// dies. Throws a Failure that names the cause and a cure.
std::unique_ptr<Target> stopProcess(uint32_t Pid, const StopHooks &Hooks = {});

} // namespace mprof

#endif // MEMPROF_TOOL_TARGET_LIVETARGET_H
