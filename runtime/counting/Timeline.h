//===- Timeline.h - Live bytes over time ------------------------*- C++ -*-===//
//
// The runtime has no thread of its own, so points are taken when a timed block
// is made or freed, just before it counts.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_COUNTING_TIMELINE_H
#define MEMPROF_RUNTIME_COUNTING_TIMELINE_H

#include <stdint.h>

namespace mprof::rt {

/// Reads the clock, and adds a point if one is due. Runs inside a BusyScope.
uint64_t tick();

/// Starts again with no points.
void resetTimeline();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_COUNTING_TIMELINE_H
