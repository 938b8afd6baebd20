//===- Places.h - From a tree of blocks to one of paths ---------*- C++ -*-===//
//
// A path would be as long as a list, and a binary tree would have as many paths
// as nodes. So a block whose path repeats itself goes back to an earlier place:
//
//   next > next                      next             a round, twice
//   table > value > table > value    table > value
//   left > right > left              left             a type holds its own
//   a > b > a > c > a                a > b > a        a step's third time
//
// If that leaves too many places, any step's second time goes back, and then
// the middle of long paths is left out.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_SCAN_PLACES_H
#define MEMPROF_TOOL_SCAN_PLACES_H

#include "scan/Ownership.h"

namespace mprof {

struct Placement {
  std::vector<Place> Places;    ///< As in a Scan.
  std::vector<PlaceId> PlaceOf; ///< For each block.
};

/// Beyond those of the roots and of the blocks that they point to.
inline constexpr size_t DefaultMaxPlaces = 50'000;

/// What no root reaches goes under `UnreachedRoot`.
Placement placeBlocks(const HeapGraph &Graph, const Ownership &Owners,
                      const Capture &From, std::string_view UnreachedRoot,
                      size_t MaxPlaces = DefaultMaxPlaces);

} // namespace mprof

#endif // MEMPROF_TOOL_SCAN_PLACES_H
