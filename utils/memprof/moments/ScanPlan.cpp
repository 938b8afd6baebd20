//===- ScanPlan.cpp - When a run's processes are scanned ------------------===//

#include "moments/ScanPlan.h"

#include "text/Failure.h"
#include "text/Units.h"

#include "memprof/scan_desk.h"

#include <algorithm>

namespace mprof {

ScanPlan planScans(const std::vector<std::string> &Words) {
  ScanPlan Plan;
  Plan.AtExit = Words.empty();
  for (const std::string &Word : Words) {
    if (Word == ExitScanName) {
      Plan.AtExit = true;
    } else if (Word == PeakScanName) {
      Plan.AtPeak = true;
    } else if (Word == "none") {
      if (std::ranges::count(Words, Word) != std::ssize(Words))
        throw Failure("--scan", "none cannot be given with another value");
    } else if (const uint64_t Bytes = parseBytes(Word).value_or(0);
               Bytes > 0 && Bytes < INT64_MAX) {
      Plan.Sizes.try_emplace(Bytes, Word);
    } else {
      throw Failure("--scan", "'" + Word +
                                  "' is not exit, peak, none, or a size above "
                                  "zero such as 64M");
    }
  }
  constexpr size_t MaxSizes = std::extent_v<decltype(desk::Desk::Sizes)>;
  if (Plan.Sizes.size() > MaxSizes)
    throw Failure("--scan",
                  "at most " + formatCount(MaxSizes, "size") + " can be given");
  return Plan;
}

} // namespace mprof
