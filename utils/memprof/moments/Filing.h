//===- Filing.h - Adds scans to a process's profile -------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_MOMENTS_FILING_H
#define MEMPROF_TOOL_MOMENTS_FILING_H

#include "model/Profile.h"
#include "watch/Writers.h"

namespace mprof {

/// Whether the process can still write to its profile. One that is exiting is
/// given a moment. `Process` is its id as we know it, or 0.
bool isStillWritten(const OpenProfile &Own, uint32_t Process);

/// Replaces the file at once, and keeps its mode and owner. Throws a Failure.
void replaceProfile(const OpenProfile &Own, const Profile &With);

/// For a profile that is still written. Returns the path of a snapshot beside
/// it. Throws a Failure.
std::string writeBeside(const OpenProfile &Own, Profile Snapshot);

} // namespace mprof

#endif // MEMPROF_TOOL_MOMENTS_FILING_H
