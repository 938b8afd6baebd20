//===- Peak.cpp - When the whole heap peaks -------------------------------===//

#include "counting/Peak.h"

#include "support/Lock.h"

#include <sys/single_threaded.h>

#include <algorithm>

namespace mprof::rt {
namespace {

/// While several threads allocate, a new peak must beat the last by this much,
/// or each of their frees would write the line that all of them read.
constexpr int64_t CrowdedSlackBytes = 16 << 10;
constexpr uint64_t PeaksBetweenCrowdChecks = 256;

struct alignas(64) {
  Lock Guard;
  uint64_t TimesLocked;
  int64_t LiveBytes, PeakBytes, SlackBytes;
  int64_t OthersNetBytes; ///< At the last check for a crowd.
  bool OthersHaveFreed;   ///< Since their frees were last flushed.
} Heap;

struct alignas(64) {
  const ThreadState *First;
  bool AreSeveral;
} Allocators;

class PeakLock : LockScope {
public:
  PeakLock()
      : LockScope(__libc_single_threaded ? nullptr : &Heap.Guard,
                  LockRank::Peak) {
    storeRelaxed(Heap.TimesLocked, Heap.TimesLocked + 1);
    keepStoresInOrder();
  }
};

const ThreadState *soleAllocator() {
  return loadRelaxed(Allocators.AreSeveral) ? nullptr
                                            : loadAcquire(Allocators.First);
}

int64_t room() { return loadRelaxed(profileHeader().Peak.Room); }

int64_t leastNewPeak() {
  return Heap.PeakBytes + Heap.SlackBytes +
         static_cast<int64_t>(profileHeader().Peak.HoldsTies);
}

void updateRoom() {
  storeRelease(profileHeader().Peak.Room, leastNewPeak() - Heap.LiveBytes);
}

void moveToHeap(ThreadState &T) {
  const int64_t Net = loadRelaxed(T.NetBytes);
  Heap.LiveBytes += Net - T.FlushedBytes;
  storeRelaxed(T.FlushedBytes, Net);
}

/// The sole allocator flushes only by itself: its quick frees take no lock, and
/// must not see half of a flush.
void moveOthersToHeap() {
  const ThreadState *Sole = soleAllocator();
  for (ThreadState *T = allThreadStates(); T; T = T->Next)
    if (T != Sole)
      moveToHeap(*T);
}

void noteAllocator(const ThreadState &T) {
  if (loadRelaxed(Allocators.AreSeveral) || soleAllocator() == &T)
    return;
  const PeakLock Locked;
  if (!Allocators.First)
    return storeRelease(Allocators.First, &T);
  storeRelaxed(Allocators.AreSeveral, true);
  flushAllLiveBytes();
}

void checkForCrowd(const ThreadState &Self) {
  int64_t Others = 0;
  for (const ThreadState *T = allThreadStates(); T; T = T->Next)
    if (T != &Self)
      Others += loadRelaxed(T->NetBytes);
  Heap.SlackBytes = Others != Heap.OthersNetBytes ? CrowdedSlackBytes : 0;
  Heap.OthersNetBytes = Others;
}

/// For a thread that only frees. What it and its like have yet to flush can
/// only lower the live bytes.
bool seesSoleAllocatorBelowPeak(const ThreadState &Sole) {
  const uint64_t Before = loadAcquire(Heap.TimesLocked);
  const bool IsBelow = !Heap.Guard.isHeld() && unflushedBytes(Sole) < room();
  __atomic_thread_fence(__ATOMIC_ACQUIRE);
  return IsBelow && loadRelaxed(Heap.TimesLocked) == Before;
}

/// Does nothing, and returns false, where that takes the lock.
bool removeBelowPeak(ThreadState &T, size_t Bytes) {
  const ThreadState *Sole = soleAllocator();
  if (!Sole || Sole == &T)
    return removeLiveBytesQuickly(T, Bytes);
  if (unflushedBytes(T) - static_cast<int64_t>(Bytes) < -BatchBytes ||
      !seesSoleAllocatorBelowPeak(*Sole))
    return false;
  storeRelaxed(T.NetBytes, T.NetBytes - static_cast<int64_t>(Bytes));
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  if (!loadRelaxed(Heap.OthersHaveFreed))
    __atomic_store_n(&Heap.OthersHaveFreed, true, __ATOMIC_SEQ_CST);
  // A peak that is being noted may include the block, so the block must not
  // leave its bucket until the epoch has been raised.
  if (Heap.Guard.isHeld()) {
    const PeakLock AfterNoting;
  }
  return true;
}

/// Needs the lock. Returns whether the heap is at its peak.
bool notePeakIfReached(ThreadState &T) {
  const ThreadState *Sole = soleAllocator();
  moveToHeap(T);
  if (loadAcquire(Heap.OthersHaveFreed)) {
    storeRelaxed(Heap.OthersHaveFreed, false);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    moveOthersToHeap();
  }
  const int64_t Live = Heap.LiveBytes + (Sole ? unflushedBytes(*Sole) : 0);
  if (Live < leastNewPeak())
    return false;
  format::Header &Header = profileHeader();
  Heap.PeakBytes = Live;
  storeRelaxed(Header.Peak.Micros, loadRelaxed(Header.LatestMicros));
  storeRelaxed(Header.Peak.HoldsTies, 0);
  const uint64_t Epoch = Header.Peak.Epoch + 1;
  storeRelease(Header.Peak.Epoch, Epoch);
  if (!Sole && (Epoch % PeaksBetweenCrowdChecks == 0 || Heap.SlackBytes))
    checkForCrowd(T);
  return true;
}

} // namespace

void flushLiveBytes(ThreadState &T) {
  const PeakLock Locked;
  moveToHeap(T);
  updateRoom();
}

void flushAllLiveBytes() {
  const PeakLock Locked;
  moveOthersToHeap();
  Heap.SlackBytes = 0;
  updateRoom();
}

void addLiveBytes(ThreadState &T, size_t Bytes) {
  noteAllocator(T);
  if (addLiveBytesQuickly(T, Bytes))
    flushLiveBytes(T);
}

void removeLiveBytes(ThreadState &T, size_t Bytes) {
  if (removeBelowPeak(T, Bytes))
    return;
  const PeakLock Locked;
  notePeakIfReached(T);
  // Flushed at once, or the next thread to free would see the same peak again.
  storeRelaxed(T.NetBytes, T.NetBytes - static_cast<int64_t>(Bytes));
  moveToHeap(T);
  updateRoom();
}

void notePeakForArena(ThreadState &T) {
  const ThreadState *Sole = soleAllocator();
  if (unflushedBytes(Sole ? *Sole : T) < room())
    return;
  const PeakLock Locked;
  // The heap stays at this level until its next free, which is no later peak.
  if (notePeakIfReached(T))
    storeRelaxed(profileHeader().Peak.HoldsTies, 1);
  updateRoom();
}

void saveRemoteFrees(format::Bucket &B) {
  const PeakLock Locked;
  const uint64_t Epoch = profileHeader().Peak.Epoch;
  if (B.RemoteEpoch == Epoch)
    return;
  B.RemoteAtPeak = B.RemoteFreed;
  storeRelease(B.RemoteEpoch, Epoch);
}

HeapLevel heapLevel() {
  const PeakLock Locked;
  int64_t Live = Heap.LiveBytes;
  for (const ThreadState *T = allThreadStates(); T; T = T->Next)
    Live += unflushedBytes(*T);
  Live = std::max<int64_t>(Live, 0);
  return {static_cast<uint64_t>(Live),
          static_cast<uint64_t>(std::max(Live, Heap.PeakBytes))};
}

void resetPeak() {
  Heap = {};
  Allocators = {};
}

} // namespace mprof::rt
