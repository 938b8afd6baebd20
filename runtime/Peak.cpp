//===- Peak.cpp - When the whole heap peaks -------------------------------===//

#include "Peak.h"

namespace mprof::rt {
namespace {

/// While several threads allocate, a new peak must beat the last by this much,
/// or each of their frees would write the line that all of them read.
constexpr int64_t CrowdedSlackBytes = 16 << 10;
constexpr uint64_t PeaksBetweenCrowdChecks = 256;

struct alignas(64) {
  int64_t LiveBytes, PeakBytes, SlackBytes;
  int64_t OthersNetBytes; ///< At the last check for a crowd.
} Heap;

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

void notePeak(ThreadState &T) {
  format::Header &Header = profileHeader();
  const int64_t Live = loadRelaxed(Heap.LiveBytes) + unflushedBytes(T);
  if (Live >= loadRelaxed(Heap.PeakBytes)) {
    storeRelaxed(Heap.PeakBytes, Live);
    storeRelaxed(Header.Peak.Micros, loadRelaxed(Header.LatestMicros));
    storeRelaxed(Header.Peak.HoldsTies, 0);
    const uint64_t Epoch = addAtomically(Header.Peak.Epoch, 1);
    if (Epoch % PeaksBetweenCrowdChecks == 0 || loadRelaxed(Heap.SlackBytes))
      checkForCrowd(T);
  }
  updateRoom();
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

void resetPeak() { Heap = {}; }

} // namespace mprof::rt
