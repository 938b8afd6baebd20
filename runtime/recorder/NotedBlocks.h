//===- NotedBlocks.h - Live blocks that malloc did not make -----*- C++ -*-===//
//
// They may lie at any address, also inside a heap block, so the block table
// cannot hold them. Thread-safe; runs inside a BusyScope.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_RECORDER_NOTEDBLOCKS_H
#define MEMPROF_RUNTIME_RECORDER_NOTEDBLOCKS_H

#include "counting/Threads.h"
#include "support/Lock.h"
#include "tables/FlatMap.h"

namespace mprof::rt {

class NotedBlocks {
public:
  /// Samples and counts a block made now, in `Arena` or with null on the heap.
  /// Returns false if the address was still taken by a block with a size.
  bool add(ThreadState &T, const void *Block, size_t Size,
           const ArenaName *Arena);

  /// Returns false for a block that is not live here.
  bool remove(ThreadState &T, const void *Block);

  void removeAll(ThreadState &T);

private:
  struct Noted {
    format::Bucket *Counts; ///< Null once it is freed.
    size_t Size;
    Timing How;
  };

  LockScope lock();

  /// Without its `Address`, the block is never a temporary.
  static void release(ThreadState &T, Noted &Block,
                      const void *Address = nullptr);

  Lock Guard;
  uint32_t Generation = 0;
  FlatMap<const void *, Noted> Live;
};

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_RECORDER_NOTEDBLOCKS_H
