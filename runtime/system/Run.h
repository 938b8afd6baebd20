//===- Run.h - A process and its descendants --------------------*- C++ -*-===//
//
// They share an id and a folder through MEMPROF_RUN, and each names its files
// so that it overwrites no other's.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_SYSTEM_RUN_H
#define MEMPROF_RUNTIME_SYSTEM_RUN_H

#include "support/Files.h"
#include "support/Text.h"
#include "system/Options.h"

namespace mprof::rt {

/// Joins an ancestor's run, or starts one.
void joinRun(const Options &Given);

/// Sets MEMPROF_RUN. This allocates, so it cannot be part of a `malloc`.
void shareRun();

uint64_t runId();

/// Expands `%p` and `%e`, and makes the path absolute and this process's own.
void expandPath(const char *Pattern, Text &Path);

/// Creates this process's profile, and leaves its path in `Path`, which holds
/// PATH_MAX bytes. A failure with no error means that none is wanted.
File createProfile(char *Path);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SYSTEM_RUN_H
