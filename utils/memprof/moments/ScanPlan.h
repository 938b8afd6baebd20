//===- ScanPlan.h - When a run's processes are scanned ----------*- C++ -*-===//

#ifndef MEMPROF_TOOL_MOMENTS_SCANPLAN_H
#define MEMPROF_TOOL_MOMENTS_SCANPLAN_H

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace mprof {

inline constexpr const char *ExitScanName = "exit", *PeakScanName = "peak";

/// The program may ask for more, whatever this says.
struct ScanPlan {
  bool AtExit = false, AtPeak = false;
  std::map<uint64_t, std::string> Sizes; ///< Each as it was typed.
};

/// Takes the values of `--scan`. Throws a Failure for a bad one.
ScanPlan planScans(const std::vector<std::string> &Words);

} // namespace mprof

#endif // MEMPROF_TOOL_MOMENTS_SCANPLAN_H
