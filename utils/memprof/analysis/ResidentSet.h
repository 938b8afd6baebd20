//===- ResidentSet.h - What the heap's figures leave out --------*- C++ -*-===//
//
// A profile does not say which pages are resident. So each allocator is
// credited with the most that it could plausibly keep resident, and only a gap
// that is large both in bytes and as a share is told.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_ANALYSIS_RESIDENTSET_H
#define MEMPROF_TOOL_ANALYSIS_RESIDENTSET_H

#include "model/Profile.h"

namespace mprof {

/// Each figure is zero unless it is worth a reader's attention.
struct ResidentGaps {
  /// Of the largest resident set, what no allocator can account for.
  uint64_t Unexplained = 0;
  /// Whether reserved mappings, once made accessible, could hold most of that.
  bool MayBeReserved = false;
  /// The most that was mapped and not just reserved, if that may be most of
  /// the process.
  uint64_t Mapped = 0;
};

ResidentGaps findResidentGaps(const Profile &P);

} // namespace mprof

#endif // MEMPROF_TOOL_ANALYSIS_RESIDENTSET_H
