//===- Peak.cpp - When the whole heap peaks -------------------------------===//

#include "counting/Peak.h"

namespace mprof::rt {
namespace {

/// While several threads allocate, a new peak must beat the last by this much,
/// or each of their frees would write the line that all of them read.
constexpr int64_t CrowdedSlackBytes = 16 << 10;
constexpr uint64_t PeaksBetweenCrowdChecks = 256;

struct alignas(64) {
  int64_t LiveBytes, PeakBytes, SlackBytes;
  int64_t OthersNetBytes; ///< At the last check for a crowd.
  bool OthersHaveFreed;   ///< Since the sole allocator last looked.
} Heap;

struct alignas(64) {
  const ThreadState *First;
  bool AreSeveral;
} Allocators;

const ThreadState *soleAllocator() {
  return loadRelaxed(Allocators.AreSeveral) ? nullptr
                                            : loadAcquire(Allocators.First);
}

void noteAllocator(const ThreadState &T) {
  if (loadRelaxed(Allocators.AreSeveral) || soleAllocator() == &T)
    return;
  if (const ThreadState *None = nullptr;
      !compareAndSwap(Allocators.First, None, &T))
    storeRelaxed(Allocators.AreSeveral, true);
}

void updateRoom() {
  storeRelaxed(profileHeader().Peak.Room, loadRelaxed(Heap.PeakBytes) +
                                              loadRelaxed(Heap.SlackBytes) -
                                              loadRelaxed(Heap.LiveBytes));
}

/// Any thread may do this for any other.
void moveToHeap(ThreadState &T) {
  int64_t Flushed = loadAcquire(T.FlushedBytes);
  const int64_t Net = loadRelaxed(T.NetBytes);
  if (Net != Flushed && compareAndSwap(T.FlushedBytes, Flushed, Net))
    addAtomically(Heap.LiveBytes, Net - Flushed);
}

void checkForCrowd(const ThreadState &Self) {
  int64_t Others = 0;
  for (const ThreadState *T = allThreadStates(); T; T = T->Next)
    if (T != &Self)
      Others += loadRelaxed(T->NetBytes);
  const bool Crowded = Others != loadRelaxed(Heap.OthersNetBytes);
  storeRelaxed(Heap.OthersNetBytes, Others);
  storeRelaxed(Heap.SlackBytes, Crowded ? CrowdedSlackBytes : 0);
}

bool isAtPeak(const ThreadState &T) {
  const int64_t &Room = profileHeader().Peak.Room;
  if (const ThreadState *Sole = soleAllocator()) {
    // What other threads have yet to flush can only lower this.
    if (unflushedBytes(*Sole) + (Sole == &T ? 0 : unflushedBytes(T)) <
        loadRelaxed(Room))
      return false;
    if (Sole != &T || loadAcquire(Heap.OthersHaveFreed)) {
      storeRelease(Heap.OthersHaveFreed, false);
      flushAllLiveBytes();
    }
  }
  return unflushedBytes(T) >= loadRelaxed(Room);
}

void notePeak(ThreadState &T) {
  format::Header &Header = profileHeader();
  const int64_t Live = loadRelaxed(Heap.LiveBytes) + unflushedBytes(T);
  if (Live >= loadRelaxed(Heap.PeakBytes)) {
    storeRelaxed(Heap.PeakBytes, Live);
    storeRelaxed(Header.Peak.Micros, loadRelaxed(Header.LatestMicros));
    storeRelaxed(Header.Peak.HoldsTies, 0);
    const uint64_t Epoch = addAtomically(Header.Peak.Epoch, 1);
    if (!soleAllocator() &&
        (Epoch % PeaksBetweenCrowdChecks == 0 || loadRelaxed(Heap.SlackBytes)))
      checkForCrowd(T);
  }
  updateRoom();
}

} // namespace

void flushLiveBytes(ThreadState &T) {
  moveToHeap(T);
  updateRoom();
}

void flushAllLiveBytes() {
  for (ThreadState *T = allThreadStates(); T; T = T->Next)
    moveToHeap(*T);
  storeRelaxed(Heap.SlackBytes, 0);
  updateRoom();
}

void addLiveBytes(ThreadState &T, size_t Bytes) {
  noteAllocator(T);
  if (addLiveBytesQuickly(T, Bytes))
    flushLiveBytes(T);
}

void removeLiveBytes(ThreadState &T, size_t Bytes) {
  storeRelaxed(T.NetBytes, T.NetBytes - static_cast<int64_t>(Bytes));
  if (unflushedBytes(T) < -BatchBytes)
    flushLiveBytes(T);
  if (const ThreadState *Sole = soleAllocator();
      Sole && Sole != &T && !loadRelaxed(Heap.OthersHaveFreed))
    storeRelease(Heap.OthersHaveFreed, true);
}

void notePeakIfReached(ThreadState &T) {
  if (isAtPeak(T))
    notePeak(T);
}

void notePeakForArena(ThreadState &T) {
  format::Peak &Peak = profileHeader().Peak;
  if (!isAtPeak(T))
    return;
  notePeak(T);
  // The heap stays at this level until its next free, which is no later peak.
  addAtomically(Peak.Room, 1);
  storeRelaxed(Peak.HoldsTies, 1);
}

void resetPeak() {
  Heap = {};
  Allocators = {};
}

} // namespace mprof::rt
