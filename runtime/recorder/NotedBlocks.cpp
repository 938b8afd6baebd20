//===- NotedBlocks.cpp - Live blocks that malloc did not make -------------===//

#include "recorder/NotedBlocks.h"

#include "recorder/Recorder.h"
#include "recorder/Scopes.h"
#include "support/Warnings.h"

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

void NotedBlocks::release(ThreadState &T, const Noted &Block,
                          bool IsLastBlock) {
  endLifetime(*Block.Counts, Block.How);
  countFree(T, *Block.Counts, Block.Size, IsLastBlock);
}

bool NotedBlocks::add(ThreadState &T, const void *Block, size_t Size,
                      const ArenaName *Arena) {
  const uint32_t Rate = takeSample(Size);
  const bool Watched = !Arena && (Local.Mode & InScope);
  if (!Rate && !Watched)
    return true;
  BucketKey Key =
      describeBlock(contextBelow(topOutside({})), {},
                    Arena ? Origin::ArenaNote : Origin::OtherCall, Size)
          .Key;
  Key.Arena = Arena;
  Key.SampleBytes = Rate;
  if (Watched)
    noteBlockInScopes(Block, Size, Key.Stack, Key.Type);
  const Bucket *In = Rate ? T.Buckets.findOrAdd(Key, T.Id) : nullptr;
  if (!In)
    return true;

  const Access Locked(*this);
  Noted *Entry = Live.insert(Block);
  if (!Entry) {
    warnOfNoMemory();
    return true;
  }
  const bool WasFree = !Entry->Counts || Entry->Size == 0;
  if (Entry->Counts)
    release(T, *Entry, false);
  *Entry = {In->Counts, Size, countBlock(T, *In->Counts, Size)};
  (Arena ? T.LastArenaBlock : T.LastBlock) = Block;
  T.CountdownAtLastBlock = Local.Countdown;
  return WasFree;
}

bool NotedBlocks::remove(ThreadState &T, const void *Block) {
  const Access Locked(*this);
  const Noted *Entry = Live.find(Block);
  if (!Entry)
    return false;
  release(T, *Entry,
          Block == (Entry->Counts->Key.Arena ? T.LastArenaBlock : T.LastBlock));
  Live.erase(Block);
  return true;
}

void NotedBlocks::removeAll(ThreadState &T) {
  const Access Locked(*this);
  Live.forEach(
      [&T](const void *, const Noted &Block) { release(T, Block, false); });
  Live.reset();
}

} // namespace mprof::rt
