//===- BriefLock.h - A lock that is seldom wanted by two --------*- C++ -*-===//
//
// A pool takes one for every block. Waking a sleeper would cost a second atomic
// instruction each time, so a thread that has to wait wakes by itself.
//
// `Holder` is not zero. `Note` is the thread's own word, and tells a signal
// handler that jumps away what to release.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_SUPPORT_BRIEFLOCK_H
#define MEMPROF_RUNTIME_SUPPORT_BRIEFLOCK_H

#include "support/Support.h"
#include "support/SystemCall.h"

#include <linux/futex.h>
#include <sys/single_threaded.h>
#include <time.h>

#include <utility>

namespace mprof::rt {

/// Zero is unlocked. It comes before all the locks of Lock.h.
class BriefLock {
public:
  MEMPROF_INLINE bool tryLock(uint32_t Holder, BriefLock *&Note) {
    storeRelease(Note, this);
    if (__libc_single_threaded) {
      storeRelease(Word, Holder);
      __atomic_signal_fence(__ATOMIC_SEQ_CST);
      return true;
    }
    uint32_t Free = 0;
    return compareAndSwap(Word, Free, Holder);
  }

  void lock(uint32_t Holder, BriefLock *&Note) {
    while (!tryLock(Holder, Note)) [[unlikely]]
      wait();
  }

  MEMPROF_INLINE void unlock(BriefLock *&Note) {
    storeRelease(Word, 0);
    storeRelease(Note, nullptr);
  }

  /// Returns whether the thread held a lock.
  static bool abandon(uint32_t Holder, BriefLock *&Note) {
    BriefLock *Wanted = std::exchange(Note, nullptr);
    return Wanted && compareAndSwap(Wanted->Word, Holder, 0);
  }

private:
  MEMPROF_COLD void wait() {
    constexpr int Spins = 2000;
    constexpr timespec Nap = {0, 20'000};
    uint32_t Seen = 1;
    for (int Spun = 0; Seen && Spun < Spins; ++Spun)
      Seen = loadRelaxed(Word);
    if (Seen)
      systemCall(SYS_futex, &Word, FUTEX_WAIT_PRIVATE, Seen, &Nap);
  }

  uint32_t Word = 0;
};

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SUPPORT_BRIEFLOCK_H
