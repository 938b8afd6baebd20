//===- Run.h - A process and its descendants --------------------*- C++ -*-===//
//
// They share an id and a folder through MEMPROF_RUN, and each names its files
// so that it overwrites no other's.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_SYSTEM_RUN_H
#define MEMPROF_RUNTIME_SYSTEM_RUN_H

#include "support/Text.h"
#include "system/Options.h"

namespace mprof::rt {

/// Joins an ancestor's run, or starts one.
void joinRun(const Options &Given);

/// Sets MEMPROF_RUN. This allocates, so it cannot be part of a `malloc`.
void shareRun();

uint64_t runId();

/// Null when no profile is wanted.
const char *profilePattern();

/// Expands `%p` and `%e`, and makes the path absolute and the process `Pid`'s
/// own. Returns whether the pid is part of it.
bool expandPath(const char *Pattern, uint64_t Pid, Text &Path);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SYSTEM_RUN_H
