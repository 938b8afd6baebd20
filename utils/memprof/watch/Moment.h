//===- Moment.h - What some processes hold right now ------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_WATCH_MOMENT_H
#define MEMPROF_TOOL_WATCH_MOMENT_H

#include "watch/Watch.h"

namespace mprof {

struct Moment {
  Profile Sum;
  /// For each of its processes, where that is known.
  std::vector<std::optional<uint64_t>> ResidentBytes = {};
};

/// The sum of `Members`, of which there is at least one. It carries `Warnings`.
/// Throws a Failure only if none can be read.
Moment readMoment(const std::vector<Watched> &Members,
                  std::vector<std::string> Warnings, bool KeepsProcesses);

std::vector<Watched> membersOf(const Watch &W);

/// None unless all are known, since a part would pass for the whole.
std::optional<uint64_t>
sumIfKnown(const std::vector<std::optional<uint64_t>> &Figures);

} // namespace mprof

#endif // MEMPROF_TOOL_WATCH_MOMENT_H
