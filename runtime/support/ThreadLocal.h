//===- ThreadLocal.h - What each thread carries -----------------*- C++ -*-===//
//
// Initial-exec and zero at first: reading it never allocates, and it works
// before start-up and after the thread's destructors.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_SUPPORT_THREADLOCAL_H
#define MEMPROF_RUNTIME_SUPPORT_THREADLOCAL_H

#include "support/Support.h"

#include "memprof/abi.h"

#include <errno.h>
#include <stdint.h>

namespace mprof::rt {

struct ThreadState;

/// The bits of `ThreadLocal::Mode` above the id of the thread's labels.
enum ModeBits : uint32_t {
  Busy = 1U << 31,    ///< The runtime itself is running: count nothing.
  InScope = 1U << 30, ///< A memprof_scope must see each block.
  /// Another allocator's function or `mmap` is running: what it maps is its
  /// own.
  InAllocator = 1U << 29,
  /// And so is what it gets from other bindings.
  OwnsNestedBlocks = 1U << 28,
  Probing = 1U << 27, ///< See InnerBlocks.h.
  AllocatorBits = InAllocator | OwnsNestedBlocks | Probing,
  LabelBits = Probing - 1,
};

struct ThreadLocal {
  /// Bytes until the next sample, drawn for the rate `SampleBytes`.
  uint64_t Countdown;
  uint32_t SampleBytes;
  /// Part of the bucket cache's key, so a set bit forces the slow path.
  uint32_t Mode;
  ThreadState *State;
  uint64_t Serial; ///< See threadSerial.
  /// Tells whether a `longjmp` leaves the runtime, or stays in a signal
  /// handler.
  const abi::Slot *TopWhenBusy;
};

MEMPROF_LOCAL
[[gnu::tls_model("initial-exec")]] inline __thread ThreadLocal Local;

inline bool isBusy() { return Local.Mode & Busy; }

MEMPROF_LOCAL inline uint64_t LastThreadSerial;

/// A number that no other thread has had. A later thread may well get this
/// one's id, stack and thread-local storage.
inline uint64_t threadSerial() {
  if (uint64_t None = 0; !loadRelaxed(Local.Serial)) [[unlikely]]
    compareAndSwap(Local.Serial, None, addAtomically(LastThreadSerial, 1));
  return Local.Serial;
}

/// Marks the runtime as running, so that what it or a signal handler allocates
/// passes through; and keeps `errno`.
class BusyScope {
public:
  BusyScope() {
    if (!WasBusy)
      Local.TopWhenBusy = __mprof_top;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    Local.Mode |= Busy;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
  }
  ~BusyScope() {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (!WasBusy)
      Local.Mode &= ~Busy;
    errno = Errno;
  }
  BusyScope(const BusyScope &) = delete;
  BusyScope &operator=(const BusyScope &) = delete;

private:
  const bool WasBusy = isBusy();
  const int Errno = errno;
};

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SUPPORT_THREADLOCAL_H
