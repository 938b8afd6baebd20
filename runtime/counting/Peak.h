//===- Peak.h - When the whole heap peaks -----------------------*- C++ -*-===//
//
// A peak ends with a free, so it is noted just before one. Noting it only
// raises the header's epoch. A bucket that is next touched under a new epoch
// first saves what it holds, and one that is not touched still holds just that:
//
//   event       live  epoch   bucket A          bucket B
//   A += 30      30     0     30                 0
//   B += 20      50     0     30                20
//   B -= 20      30     1     30                 0, saved 20 at 1   the peak
//   A += 10      40     1     40, saved 30 at 1  0, saved 20 at 1
//
// One shared count of live bytes would be the slowest thing in the runtime, so
// each thread flushes its changes in batches, and a free compares the thread's
// unflushed bytes with the room that is left under the peak. While only one
// thread allocates, the others' frees look at its bytes too, so that the peak
// stays exact. Flushing and noting take the peak's lock.
//
// A block joins its bucket before it joins the live bytes, and leaves it after
// it has left them. So at a peak the buckets never hold less than was noted.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_COUNTING_PEAK_H
#define MEMPROF_RUNTIME_COUNTING_PEAK_H

#include "counting/Threads.h"
#include "profile/ProfileFile.h"

namespace mprof::rt {

inline constexpr int64_t BatchBytes = 32 << 10;

void flushLiveBytes(ThreadState &T);
void flushAllLiveBytes();

/// Does all that `addLiveBytesQuickly` leaves to its caller.
void addLiveBytes(ThreadState &T, size_t Bytes);

/// Works where `removeLiveBytesQuickly` refuses: notes the peak, if this is it.
void removeLiveBytes(ThreadState &T, size_t Bytes);

/// Call this before an arena's block is freed, so that the block counts at a
/// peak that the heap has reached.
void notePeakForArena(ThreadState &T);

/// Saves what other threads had freed of a bucket at the latest peak. Several
/// may try at once.
void saveRemoteFrees(format::Bucket &B);

struct HeapLevel {
  uint64_t LiveBytes, PeakBytes;
};

/// The figures of one moment, which a sum over the buckets is not.
HeapLevel heapLevel();

/// Starts again from zero.
void resetPeak();

MEMPROF_INLINE int64_t unflushedBytes(const ThreadState &T) {
  return loadRelaxed(T.NetBytes) - loadRelaxed(T.FlushedBytes);
}

/// Returns whether the thread is due to flush.
[[nodiscard]] MEMPROF_INLINE bool addLiveBytesQuickly(ThreadState &T,
                                                      size_t Bytes) {
  const int64_t Net = T.NetBytes + static_cast<int64_t>(Bytes);
  storeRelaxed(T.NetBytes, Net);
  return Net - loadRelaxed(T.FlushedBytes) > BatchBytes;
}

/// Does nothing, and returns false, at a peak or when a flush would be due.
/// Only for a thread that has allocated.
MEMPROF_INLINE bool removeLiveBytesQuickly(ThreadState &T, size_t Bytes) {
  const int64_t Net = T.NetBytes, Removed = static_cast<int64_t>(Bytes);
  const int64_t Unflushed = Net - loadRelaxed(T.FlushedBytes);
  if (Unflushed >= loadRelaxed(profileHeader().Peak.Room) ||
      Unflushed - Removed < -BatchBytes) [[unlikely]]
    return false;
  storeRelaxed(T.NetBytes, Net - Removed);
  return true;
}

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_COUNTING_PEAK_H
