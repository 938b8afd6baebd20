//===- Asker.h - Captures a process that waits for it -----------*- C++ -*-===//

#ifndef MEMPROF_TOOL_MOMENTS_ASKER_H
#define MEMPROF_TOOL_MOMENTS_ASKER_H

#include "capture/Capture.h"
#include "moments/Clerk.h"

namespace mprof {

/// Answers the request as soon as the process is copied. Of the thread that
/// asked, only the live frames are roots. Throws a Failure that names the cause
/// and a cure.
Capture captureAsker(const ScanRequest &Request);

} // namespace mprof

#endif // MEMPROF_TOOL_MOMENTS_ASKER_H
