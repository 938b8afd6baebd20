//===- Cycles.h - The members that close lost cycles ------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_SCAN_CYCLES_H
#define MEMPROF_TOOL_SCAN_CYCLES_H

#include "scan/Ownership.h"

namespace mprof {

/// `PlaceOf` has each block's place.
std::vector<Cycle> findCycles(const HeapGraph &Graph, const Ownership &Owners,
                              std::span<const HeapBlock> Blocks,
                              std::span<const PlaceId> PlaceOf);

} // namespace mprof

#endif // MEMPROF_TOOL_SCAN_CYCLES_H
