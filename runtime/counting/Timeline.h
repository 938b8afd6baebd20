//===- Timeline.h - Live bytes over time ------------------------*- C++ -*-===//
//
// The runtime has no thread of its own, so points are taken when a timed block
// is made or freed, just before it counts.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_COUNTING_TIMELINE_H
#define MEMPROF_RUNTIME_COUNTING_TIMELINE_H

#include "memprof/profile_format.h"

namespace mprof::rt {

/// One allocator's timeline. All zero is one that has yet to begin.
struct Series {
  format::Timeline *Record;
  uint32_t Capacity;
  /// How far apart its points must be, so that a full one stays even.
  uint64_t IntervalMicros;
  uint64_t BytesInPass;
  format::TimelinePoint Gathered;
};

/// Reads the clock, and adds a point if one is due. Runs inside a BusyScope.
uint64_t tick();

/// Starts again with no points.
void resetTimeline();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_COUNTING_TIMELINE_H
