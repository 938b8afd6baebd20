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

namespace mprof {

/// Stops all threads of a process until the result is destroyed or the tool
/// dies. Throws a Failure that names the cause and a cure.
///
/// `IsWaiting`: a thread of it waits in a system call until the caller lets it
/// go on, with its registers saved on its stack. If ptrace is refused, the
/// process is then read as it is, with a Doubt if it has other threads.
std::unique_ptr<Target> stopProcess(uint32_t Pid, bool IsWaiting = false);

} // namespace mprof

#endif // MEMPROF_TOOL_TARGET_LIVETARGET_H
