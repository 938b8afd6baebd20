//===- ScanDesk.h - Waiting for `memprof run` to scan -----------*- C++ -*-===//
//
// The process's side of memprof/scan_desk.h.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_SYSTEM_SCANDESK_H
#define MEMPROF_RUNTIME_SYSTEM_SCANDESK_H

#include "memprof/scan_desk.h"

namespace mprof::rt {

/// `Setting` is MEMPROF_SCAN, or null. Another run's desk is left alone.
void joinDesk(const char *Setting, uint64_t RunId);

/// Null unless `memprof run` started this run, and is still there.
const desk::Desk *openDesk();

/// Waits until the process has been copied, and returns an errno value. Takes
/// no lock meanwhile, and is async-signal-safe.
int waitForScan(const desk::Request &Asked);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SYSTEM_SCANDESK_H
