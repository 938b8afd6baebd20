//===- ProcessInfo.h - What /proc says about processes ----------*- C++ -*-===//
//
// Without /proc, each of these has a harmless answer.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_SYSTEM_PROCESSINFO_H
#define MEMPROF_RUNTIME_SYSTEM_PROCESSINFO_H

#include "tables/Names.h"

namespace mprof::rt {

/// The last part of the path that the program was started by.
const char *programName();

/// The arguments, joined by spaces. Needs the runtime lock.
const Name *commandLine();

/// Whether make, ninja, cmake, meson or a configure script started this
/// process, with at most shells in between.
bool startedByBuildTool();

/// The inode of the namespace that gave this process its id, or 0.
uint32_t pidNamespace();

/// When the process was created, which an `exec` does not change.
uint64_t processStartUnixMicros();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SYSTEM_PROCESSINFO_H
