//===- Scans.h - The scans of a profile -------------------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_MODEL_SCANS_H
#define MEMPROF_TOOL_MODEL_SCANS_H

#include "model/Profile.h"

#include <span>

namespace mprof {

/// `reachable`, `lost` or `indirect`.
std::string_view reachName(Reach State);

/// The path of the blocks at `Id`: its root first, and no empty step.
std::vector<std::string_view> stepsTo(const Scan &S, PlaceId Id);

/// Each process of `P`, scanned or not. Pids may repeat: after an `exec`, and
/// among runs. A sum without any scan counts as one process.
std::vector<ScannedProcess> processesOf(const Profile &P);

inline std::span<const Scan> scansOf(const Profile &P,
                                     const ScannedProcess &Process) {
  return std::span(P.Scans).subspan(Process.FirstScan, Process.ScanCount);
}

/// All of `Own`, one process's profile, and then the scans of `Scanned`.
Profile withScans(const Profile &Own, const Profile &Scanned);

} // namespace mprof

#endif // MEMPROF_TOOL_MODEL_SCANS_H
