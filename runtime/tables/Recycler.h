//===- Recycler.h - Memory that is used again and again ---------*- C++ -*-===//
//
// Each thread keeps the cells that it gave back. Only when it has many, or
// none, does it take the runtime lock, to pass a whole batch on or to get one.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_TABLES_RECYCLER_H
#define MEMPROF_RUNTIME_TABLES_RECYCLER_H

#include "support/Lock.h"

#include <stddef.h>

namespace mprof::rt {

/// The start of a cell while no one uses it.
struct FreeCell {
  FreeCell *Next, *NextBatch;
};

/// One thread's free cells of one size. All zero is empty. `Batches` is the
/// list that all threads share for that size.
class Recycler {
public:
  static constexpr size_t BatchBytes = 32 << 10;

  /// Null if there is none to use again.
  FreeCell *take(FreeCell *&Batches, size_t CellBytes) {
    if (!First && loadRelaxed(Batches)) {
      const RuntimeLock Locked;
      if (FreeCell *Batch = Batches) {
        storeRelease(Batches, Batch->NextBatch);
        storeRelease(First, Batch);
        Bytes = BatchBytes;
      }
    }
    FreeCell *Taken = First;
    if (Taken) {
      storeRelease(First, Taken->Next);
      Bytes = Bytes > CellBytes ? Bytes - CellBytes : 0;
    }
    return Taken;
  }

  void give(FreeCell *&Batches, size_t CellBytes, FreeCell &Cell) {
    if (First && Bytes + CellBytes > BatchBytes) {
      const RuntimeLock Locked;
      FreeCell *Batch = First;
      storeRelease(First, nullptr);
      Bytes = 0;
      Batch->NextBatch = Batches;
      storeRelease(Batches, Batch);
    }
    Cell.Next = First;
    storeRelease(First, &Cell);
    Bytes += CellBytes;
  }

private:
  FreeCell *First;
  size_t Bytes;
};

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_TABLES_RECYCLER_H
