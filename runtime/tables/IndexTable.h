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

#include <algorithm>

namespace mprof::rt {

template <class T> class IndexTable {
public:
  /// Returns the object's number, from 1 up, or 0 when memory has run out.
  uint32_t add(T *Object) {
    if (Count == Capacity) {
      const uint32_t Larger = Capacity ? 2 * Capacity : 64;
      auto *Copy = static_cast<T **>(allocateForever(Larger * sizeof(void *)));
      if (!Copy)
        return 0;
      std::copy_n(Objects, Count, Copy);
      storeRelease(Objects, Copy);
      Capacity = Larger;
    }
    Objects[Count] = Object;
    storeRelease(Count, Count + 1);
    return Count;
  }

  /// Null for a number that `add` did not give.
  T *find(uint64_t Index) const {
    return Index - 1 < loadAcquire(Count) ? loadAcquire(Objects)[Index - 1]
                                          : nullptr;
  }

private:
  T **Objects = nullptr;
  uint32_t Count = 0, Capacity = 0;
};

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_TABLES_INDEXTABLE_H
