//===- BlockFilter.h - Lets most frees skip the block table -----*- C++ -*-===//
//
// Under sampling few blocks are recorded. A small table counts those that share
// a few address bits, and a free whose count is 0 has nothing to do.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_COUNTING_BLOCKFILTER_H
#define MEMPROF_RUNTIME_COUNTING_BLOCKFILTER_H

#include "support/Support.h"

#include <stdint.h>

namespace mprof::rt {

inline constexpr uintptr_t FilterSize = uintptr_t{1} << 15;

/// A count that reaches this stays.
inline constexpr uint8_t StuckCount = UINT8_MAX;

MEMPROF_LOCAL inline uint8_t FilterCounts[FilterSize];
MEMPROF_LOCAL inline uintptr_t FilterMask = FilterSize - 1;

MEMPROF_INLINE uint8_t &filterCountOf(const void *Block) {
  return FilterCounts[reinterpret_cast<uintptr_t>(Block) >> 4 &
                      loadRelaxed(FilterMask)];
}

MEMPROF_INLINE bool mayBeRecorded(const void *Block) {
  return loadRelaxed(filterCountOf(Block)) != 0;
}

/// `Change` is 1 for a block that is recorded, and -1 when it is freed.
inline void updateFilter(const void *Block, int Change) {
  uint8_t &Count = filterCountOf(Block);
  uint8_t Seen = loadRelaxed(Count);
  while (Seen != StuckCount && !compareAndSwap(Count, Seen, Seen + Change)) {
  }
}

/// For good: blocks that are recorded exactly are not entered in the filter.
inline void letAllFreesThrough() {
  storeRelaxed(FilterCounts[0], StuckCount);
  storeRelease(FilterMask, 0);
}

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_COUNTING_BLOCKFILTER_H
