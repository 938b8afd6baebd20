//===- Metric.h - The figures that a user can rank by -----------*- C++ -*-===//

#ifndef MEMPROF_TOOL_MODEL_METRIC_H
#define MEMPROF_TOOL_MODEL_METRIC_H

#include "model/Profile.h"

#include <array>

namespace mprof {

enum class Metric : uint8_t { Peak, Live, Bytes, Calls, Temporaries, Lifetime };
enum class Unit : uint8_t { Bytes, Count, Micros };

struct MetricInfo {
  mprof::Metric Metric;
  std::string_view Name; ///< As typed on the command line.
  std::string_view Description;
  mprof::Unit Unit;
};

inline constexpr std::array<MetricInfo, 6> Metrics = {{
    {Metric::Peak, "peak", "bytes at the peak", Unit::Bytes},
    {Metric::Live, "live", "live bytes", Unit::Bytes},
    {Metric::Bytes, "bytes", "bytes allocated", Unit::Bytes},
    {Metric::Calls, "calls", "calls", Unit::Count},
    {Metric::Temporaries, "temporaries", "temporary blocks", Unit::Count},
    {Metric::Lifetime, "lifetime", "mean lifetime", Unit::Micros},
}};

constexpr const MetricInfo &infoOf(Metric M) {
  return Metrics[static_cast<size_t>(M)];
}

/// All but Lifetime, which is a mean, add up over records.
inline uint64_t valueOf(const Counts &C, Metric M) {
  switch (M) {
  case Metric::Peak:
    return C.AtPeak.Bytes;
  case Metric::Live:
    return C.live().Bytes;
  case Metric::Bytes:
    return C.Allocated.Bytes;
  case Metric::Calls:
    return C.Allocated.Calls;
  case Metric::Temporaries:
    return C.Temporaries;
  case Metric::Lifetime:
    return C.Allocated.Calls ? C.LifetimeMicros / C.Allocated.Calls : 0;
  }
  return 0;
}

} // namespace mprof

#endif // MEMPROF_TOOL_MODEL_METRIC_H
