//===- Recorder.h - Counts allocations and frees ----------------*- C++ -*-===//
//
// The hot path. An allocation whose context, site and size the thread has seen
// before, and most frees, run through `recordAllocation` and `takeBlockQuickly`
// and take no lock.
//
//   allocation: shadow stack -> context -> cached bucket -> block table
//   free:       block table -> bucket
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_RECORDER_RECORDER_H
#define MEMPROF_RUNTIME_RECORDER_RECORDER_H

#include "counting/Counting.h"
#include "counting/Peak.h"
#include "counting/Sampler.h"
#include "stack/Contexts.h"

namespace mprof::rt {

/// A block whose entry was taken out of the table, and whose free is yet to
/// count.
struct TakenBlock {
  BlockEntry Entry;
  size_t Size = 0;
  uint64_t Watched = 0; ///< WatchedBlocks at the time.
};

TakenBlock takeBlock(const void *Block);
void putBlockBack(const void *Block, TakenBlock Taken);
void countTakenFree(const void *Block, TakenBlock Taken);

/// The calling thread's state, or null if nothing can be counted. Runs inside
/// a BusyScope.
ThreadState *countingThread();

struct DescribedBlock {
  BucketKey Key;
  uint64_t Step; ///< As in BlockType.
};

/// What a block of `Size` that is made now is counted under, but for its arena
/// and rate. Runs inside a BusyScope.
DescribedBlock describeBlock(ContextId Outer, SiteArgument Site, Origin From,
                             size_t Size);

/// These count any block, of the heap or of an arena. `recordAllocation` and
/// `takeBlockQuickly` have shorter ways for the commonest.
Timing countBlock(ThreadState &T, format::Bucket &Counts, size_t Size);
void countFree(ThreadState &T, format::Bucket &Counts, size_t Size,
               bool IsLastBlock);

/// Returns `Block`, which is not null, so that callers can end in a jump.
void *recordAllocation(void *Block, size_t Size, SiteArgument Site);

/// Takes out a block whose free needs nothing but counting, or returns null and
/// leaves all as it was.
MEMPROF_INLINE format::Bucket *
takeBlockQuickly(ThreadState &T, const void *Block, size_t &Size) {
  BlockEntry *InTable = Blocks.findQuickly(Block);
  if (!InTable || !InTable->isPlain()) [[unlikely]]
    return nullptr;
  const BlockEntry Entry = *InTable;
  Size = InTable->size();
  if (!removeLiveBytesQuickly(T, Size)) [[unlikely]]
    return nullptr;
  *InTable = {};
  return &countsOf(Entry);
}

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_RECORDER_RECORDER_H
