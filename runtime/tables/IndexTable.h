//===- IndexTable.h - Small numbers for immortal objects --------*- C++ -*-===//
//
// Adding needs the runtime lock; looking up does not.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_TABLES_INDEXTABLE_H
#define MEMPROF_RUNTIME_TABLES_INDEXTABLE_H

#include "support/Memory.h"
#include "support/Support.h"

#include <stdint.h>

#include <bit>

namespace mprof::rt {

/// The objects lie in pages of doubling length, so growth copies nothing.
template <class T> class IndexTable {
public:
  /// Returns the object's number, from 1 up, or 0 when memory has run out.
  uint32_t add(T *Object) {
    const unsigned Page = pageOf(Count);
    if (!Pages[Page])
      Pages[Page] = static_cast<T **>(
          allocateForever((FirstPageLength << Page) * sizeof(void *)));
    if (!Pages[Page])
      return 0;
    at(Count) = Object;
    storeRelease(Count, Count + 1);
    return Count;
  }

  /// Null for a number that `add` did not give.
  T *find(uint64_t Number) const {
    return Number - 1 < loadAcquire(Count) ? at(Number - 1) : nullptr;
  }

private:
  static constexpr uint64_t FirstPageLength = 64;

  static unsigned pageOf(uint64_t Index) {
    return std::bit_width(Index / FirstPageLength + 1) - 1;
  }

  T *&at(uint64_t Index) const {
    const unsigned Page = pageOf(Index);
    return Pages[Page][Index + FirstPageLength - (FirstPageLength << Page)];
  }

  T **Pages[32] = {};
  uint32_t Count = 0;
};

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_TABLES_INDEXTABLE_H
