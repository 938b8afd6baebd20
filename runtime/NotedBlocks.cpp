//===- NotedBlocks.cpp - Live blocks that malloc did not make -------------===//

#include "NotedBlocks.h"

#include "Counting.h"
#include "Peak.h"
#include "Warnings.h"

namespace mprof::rt {

/// Holds the lock. A forked child first drops its parent's blocks, and the
/// lock, which another thread may have held.
class NotedBlocks::Access {
public:
  explicit Access(NotedBlocks &Blocks) : Guard(Blocks.Guard) {
    if (loadAcquire(Blocks.Generation) != profileGeneration()) {
      const RuntimeLock Locked;
      if (Blocks.Generation != profileGeneration()) {
        Blocks.Guard = {};
        Blocks.Live = {};
        storeRelease(Blocks.Generation, profileGeneration());
      }
    }
    Guard.lock();
  }
  ~Access() { Guard.unlock(); }
  Access(const Access &) = delete;
  Access &operator=(const Access &) = delete;

private:
  Lock &Guard;
};

void NotedBlocks::countFree(ThreadState &T, const Noted &Block,
                            bool IsTemporary) {
  notePeakForArena(T);
  endLifetime(*Block.Counts, Block.How);
  countFreeBy(T.Id, *Block.Counts, Block.Size, IsTemporary);
}

bool NotedBlocks::add(ThreadState &T, const void *Block, size_t Size,
                      const BucketKey &Key) {
  const Bucket *In = T.Buckets.findOrAdd(Key, T.Id);
  const Access Locked(*this);
  Noted *Entry = In ? Live.insert(Block) : nullptr;
  if (!Entry) {
    if (In)
      warnOfNoMemory();
    return true;
  }
  const bool WasFree = !Entry->Counts || Entry->Size == 0;
  if (Entry->Counts)
    countFree(T, *Entry, false);
  *Entry = {In->Counts, Size, startLifetime(*In->Counts)};
  countAllocation(*In->Counts, Size);
  T.LastArenaBlock = Block;
  return WasFree;
}

bool NotedBlocks::remove(ThreadState &T, const void *Block) {
  const Access Locked(*this);
  const Noted *Entry = Live.find(Block);
  if (!Entry)
    return false;
  countFree(T, *Entry, T.LastArenaBlock == Block);
  Live.erase(Block);
  return true;
}

void NotedBlocks::removeAll(ThreadState &T) {
  const Access Locked(*this);
  Live.forEach(
      [&T](const void *, const Noted &Block) { countFree(T, Block, false); });
  Live.reset();
}

} // namespace mprof::rt
