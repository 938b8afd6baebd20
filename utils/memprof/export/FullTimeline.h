//===- FullTimeline.h - The timeline from start to end ----------*- C++ -*-===//

#ifndef MEMPROF_TOOL_EXPORT_FULLTIMELINE_H
#define MEMPROF_TOOL_EXPORT_FULLTIMELINE_H

#include "model/Profile.h"

namespace mprof {

/// The recorded points, with the empty start, the peak and the end added.
struct FullTimeline {
  std::vector<TimelinePoint> Points; ///< Oldest first. The last is the end.
  size_t Peak = 0;                   ///< The index of the heap's peak.
};

/// An arena, or a merged profile, has just the three added points.
FullTimeline fullTimeline(const Profile &P, AllocatorId Allocator);

} // namespace mprof

#endif // MEMPROF_TOOL_EXPORT_FULLTIMELINE_H
