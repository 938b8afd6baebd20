//===- Lock.h - Locks for the cold paths ------------------------*- C++ -*-===//
//
// Take them only inside a BusyScope, so that a signal handler that allocates
// does not wait for its own thread.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_SUPPORT_LOCK_H
#define MEMPROF_RUNTIME_SUPPORT_LOCK_H

#include <stdint.h>

namespace mprof::rt {

/// Zero is unlocked.
class Lock {
public:
  void lock();
  bool tryLock();
  void unlock();

private:
  uint32_t State = 0;
};

/// Holds the runtime lock, which guards all interning and the profile's growth.
/// It may nest, and a forked child finds it free.
class RuntimeLock {
public:
  RuntimeLock();
  ~RuntimeLock();
  RuntimeLock(const RuntimeLock &) = delete;
  RuntimeLock &operator=(const RuntimeLock &) = delete;

  /// Runs once, while there is one thread.
  static void moveTo(Lock &Uninherited);

  /// For a thread that jumps out of a signal handler, never to come back.
  static void abandon();
};

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SUPPORT_LOCK_H
