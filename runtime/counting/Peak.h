//===- Peak.h - When the whole heap peaks -----------------------*- C++ -*-===//
//
// One shared count of live bytes would be the slowest thing in the runtime, so
// each thread flushes its changes in batches. A peak matters only just before
// a free, which compares the thread's unflushed bytes with the room that is
// left under the peak. With one thread that is exact. While only one allocates,
// the others' frees look at its bytes too, so that it stays exact.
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

/// The general forms of the quick functions below.
void addLiveBytes(ThreadState &T, size_t Bytes);
void removeLiveBytes(ThreadState &T, size_t Bytes);

/// Call this before a heap block is freed.
void notePeakIfReached(ThreadState &T);

/// Call this before an arena's block is freed, so that the block counts at a
/// peak that the heap has reached.
void notePeakForArena(ThreadState &T);

/// Starts again from zero.
void resetPeak();

MEMPROF_INLINE int64_t unflushedBytes(const ThreadState &T) {
  return T.NetBytes - loadRelaxed(T.FlushedBytes);
}

/// Returns whether the thread is due to flush.
[[nodiscard]] MEMPROF_INLINE bool addLiveBytesQuickly(ThreadState &T,
                                                      size_t Bytes) {
  storeRelaxed(T.NetBytes, T.NetBytes + static_cast<int64_t>(Bytes));
  return unflushedBytes(T) > BatchBytes;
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
