//===- FullTimeline.h - The timeline from start to end ----------*- C++ -*-===//

#ifndef MEMPROF_TOOL_EXPORT_FULLTIMELINE_H
#define MEMPROF_TOOL_EXPORT_FULLTIMELINE_H

#include "model/Profile.h"

namespace mprof {

/// The recorded points, with the empty start, the peak and the end added.
struct FullTimeline {
  std::vector<TimelinePoint> Points; ///< Oldest first. The last is the end.
  size_t Peak = 0;                   ///< The index of the peak.
};

/// Where none were recorded, as in a merged profile, it has just those three.
FullTimeline fullTimeline(const Profile &P, AllocatorId Allocator);

} // namespace mprof

#endif // MEMPROF_TOOL_EXPORT_FULLTIMELINE_H
