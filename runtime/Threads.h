//===- Threads.h - Each thread's share of the runtime -----------*- C++ -*-===//
//
// A thread's state outlives it, and passes to a later thread once the kernel
// says that the first is gone. So there is no torn-down phase: the last
// destructor allocates like any other code.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_THREADS_H
#define MEMPROF_RUNTIME_THREADS_H

#include "BlockTable.h"
#include "Buckets.h"
#include "ShadowStack.h"
#include "ThreadLocal.h"

namespace mprof::rt {

/// Where the thread last counted a block of this size made at this place.
struct alignas(64) CachedBucket {
  Slot Site;
  Slot Inner[InnerSlots];
  ContextId Context; ///< Of the slots below `Inner`.
  uint32_t Mode;
  uint32_t SizePlusOne; ///< So that an empty entry matches nothing.
  BlockEntry Entry;
  format::Bucket *Counts;
};

/// A forked child finds it all zero.
struct ThreadState {
  static constexpr unsigned CacheBits = 11;

  /// Bytes allocated less bytes freed, and how much of that Peak.cpp knows.
  int64_t NetBytes, FlushedBytes;
  const void *LastBlock;
  uint32_t Id; ///< Zero until the state is attached.
  uint64_t CountdownAtLastBlock;
  const void *LastArenaBlock;
  ThreadState *Next;
  BucketTable Buckets;
  CachedBucket Cache[1U << CacheBits];

  /// Ids step by 2, and are scrambled already.
  MEMPROF_INLINE CachedBucket &cacheEntry(Slot Site, const Slot *Inner,
                                          Slot Context, size_t Size) {
    Slot Sum = Site;
    for (size_t I = 0; I < InnerSlots; ++I)
      Sum = Sum * 3 + Inner[I];
    Sum += Context + Size * 74;
    return Cache[Sum / 2 % (1U << CacheBits)];
  }
};

/// Returns null when memory has run out. Async-signal-safe.
Chunk *shadowStackOfThread();

/// Sets `Local.State`. Returns null when memory has run out. Runs inside a
/// BusyScope.
ThreadState *attachThread();

/// The newest state; the rest follow by `Next`.
ThreadState *allThreadStates();

/// For a forked child.
void forgetThreadStates();

/// Drops the cached buckets of a module that is going away.
void forgetCachedSitesIn(uintptr_t Start, uintptr_t End);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_THREADS_H
