//===- NotedBlocks.cpp - Live blocks that malloc did not make -------------===//

#include "recorder/NotedBlocks.h"

#include "recorder/Recorder.h"
#include "recorder/Scopes.h"
#include "support/Warnings.h"

namespace mprof::rt {

/// A forked child first drops its parent's blocks, and the lock, which another
/// thread may have held.
LockScope NotedBlocks::lock() {
  if (loadAcquire(Generation) != profileGeneration()) {
    const RuntimeLock Locked;
    if (Generation != profileGeneration()) {
      Guard = {};
      Live = {};
      storeRelease(Generation, profileGeneration());
    }
  }
  return {&Guard, LockRank::NotedBlocks};
}

void NotedBlocks::release(ThreadState &T, Noted &Block, const void *Address) {
  // Taken out first, so that a jump from here on cannot free it twice.
  format::Bucket *Counts = Block.Counts;
  if (!Counts)
    return;
  storeRelaxed(Block.Counts, nullptr);
  keepStoresInOrder();
  endLifetime(*Counts, Block.How);
  countFree(T, *Counts, Block.Size,
            Address && Address == (Counts->Key.Arena ? T.LastArenaBlock
                                                     : T.LastBlock));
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

  const LockScope Locked = lock();
  Noted *Entry = Live.insert(Block);
  if (!Entry) {
    warnOfNoMemory();
    return true;
  }
  const bool WasFree = !Entry->Counts || Entry->Size == 0;
  release(T, *Entry);
  *Entry = {nullptr, Size, countBlock(T, *In->Counts, Size)};
  storeRelease(Entry->Counts, In->Counts);
  (Arena ? T.LastArenaBlock : T.LastBlock) = Block;
  T.CountdownAtLastBlock = Local.Countdown;
  return WasFree;
}

bool NotedBlocks::remove(ThreadState &T, const void *Block) {
  const LockScope Locked = lock();
  Noted *Entry = Live.find(Block);
  if (!Entry)
    return false;
  release(T, *Entry, Block);
  Live.erase(Block);
  return true;
}

void NotedBlocks::removeAll(ThreadState &T) {
  const LockScope Locked = lock();
  Live.forEach([&T](const void *, Noted &Block) { release(T, Block); });
  Live.reset();
}

} // namespace mprof::rt
