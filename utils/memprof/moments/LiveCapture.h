//===- LiveCapture.h - Captures a process that runs or waits ----*- C++ -*-===//

#ifndef MEMPROF_TOOL_MOMENTS_LIVECAPTURE_H
#define MEMPROF_TOOL_MOMENTS_LIVECAPTURE_H

#include "capture/Capture.h"
#include "moments/Clerk.h"

namespace mprof {

/// `ProfilePath` is as for captureProcess. Throws as the next does.
Capture captureRunning(uint32_t Pid, const std::string &ProfilePath);

/// Answers the request as soon as the process is copied. Of the thread that
/// asked, only the live frames are roots. Throws a Failure that names the cause
/// and a cure.
Capture captureAsker(const ScanRequest &Request);

} // namespace mprof

#endif // MEMPROF_TOOL_MOMENTS_LIVECAPTURE_H
