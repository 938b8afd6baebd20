//===- LiveTarget.h - A running process, stopped for a while ----*- C++ -*-===//

#ifndef MEMPROF_TOOL_TARGET_LIVETARGET_H
#define MEMPROF_TOOL_TARGET_LIVETARGET_H

#include "target/Target.h"

namespace mprof {

/// Stops all threads of a process until the result is destroyed or the tool
/// dies. Throws a Failure that names the cause and a cure.
std::unique_ptr<Target> stopProcess(uint32_t Pid);

} // namespace mprof

#endif // MEMPROF_TOOL_TARGET_LIVETARGET_H
