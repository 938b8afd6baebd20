//===- NotedBlocks.h - The live blocks of one pool --------------*- C++ -*-===//
//
// They may lie at any address, also inside a heap block, and may all go at
// once, so the block table cannot hold them. Thread-safe; runs inside a
// BusyScope.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_RECORDER_NOTEDBLOCKS_H
#define MEMPROF_RUNTIME_RECORDER_NOTEDBLOCKS_H

#include "recorder/Recorder.h"
#include "tables/AddressMap.h"
#include "tables/FlatMap.h"

namespace mprof::rt {

class NotedBlocks {
public:
  /// While it is empty. `Owner` is null for the heap, or open at each use.
  void belongTo(Arena *Owner) {
    In = Owner;
    LastThread = nullptr;
  }

  enum class Added { Yes, OverLiveBlock, NotRecorded };

  /// Samples and counts a block made now, unless a function of the section
  /// `Section` is under way. One with a size that was still there is freed.
  Added add(ThreadState &T, const void *Block, size_t Size,
            abi::PoolId Section = abi::NoPool);

  /// Returns false for a block that is not live here.
  bool remove(ThreadState &T, const void *Block);

  /// The steps of `remove`, for a block whose resizing may fail.
  TakenBlock take(ThreadState &T, const void *Block);
  void putBack(ThreadState &T, const TakenBlock &Taken);
  void countTakenFree(ThreadState &T, const TakenBlock &Taken);

  /// The second also gives its memory back.
  void removeAll(ThreadState &T);
  void clear(ThreadState &T);

  bool wasLastUsedBy(const ThreadState &T) const {
    return loadRelaxed(LastThread) == &T;
  }

  /// Holds this pool's lock, which a forked child finds free.
  class Locked {
  public:
    Locked(NotedBlocks &Of, ThreadState &T);
    ~Locked() { storeRelease(T.IsChangingPool, false); }
    Locked(const Locked &) = delete;
    Locked &operator=(const Locked &) = delete;

  private:
    const LockScope Held;
    ThreadState &T;
  };

private:
  Lock *lockToTake();
  void dropParentsBlocks();

  uint64_t put(ThreadState &T, const void *Block, BlockEntry Entry,
               size_t Size);
  TakenBlock decode(const void *Block, uint64_t Value) const;
  void release(ThreadState &T, const TakenBlock &Taken, bool MayBeTemporary);

  Lock Guard;
  uint32_t Generation = 0;
  Arena *In = nullptr;
  const ThreadState *LastThread = nullptr;
  Account OfLastThread = {};
  AddressMap Live = {};
  FlatMap<const void *, size_t> LargeSizes;
};

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_RECORDER_NOTEDBLOCKS_H
