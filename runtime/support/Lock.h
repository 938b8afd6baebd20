//===- Lock.h - Locks for the cold paths ------------------------*- C++ -*-===//
//
// A signal handler may `longjmp` out of the API between any two instructions.
// So a lock's word names its holder, and a thread notes each lock before it
// tries for it: what has to be released can then always be told. For the same
// reason, what a lock guards must be usable after each single store.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_SUPPORT_LOCK_H
#define MEMPROF_RUNTIME_SUPPORT_LOCK_H

#include "support/Support.h"

#include <stdint.h>

namespace mprof::rt {

/// A thread takes its locks in this order.
enum class LockRank {
  Mappings, ///< The program's live mappings.
  Runtime,  ///< All interning, the scopes, the timeline, the file's growth.
  Peak,     ///< One allocator's live bytes and its peak.
};

/// Zero is unlocked.
class Lock {
public:
  bool isHeld() const { return loadAcquire(Word) != 0; }
  bool isHeldByThisThread() const;

  /// Returns false if another thread holds it for a second or so.
  bool comesFree() const;

private:
  friend class LockScope;
  friend void abandonLocks();

  void lock();
  void unlock();

  /// The holder's number, doubled, plus 1 if others may be waiting.
  uint32_t Word = 0;
};

/// Holds a lock, unless that is null or the thread holds it already.
class LockScope {
public:
  LockScope(Lock *Wanted, LockRank Rank) : Rank(Rank) {
    if (Wanted)
      take(*Wanted);
  }
  ~LockScope() {
    if (Taken)
      release();
  }
  LockScope(const LockScope &) = delete;
  LockScope &operator=(const LockScope &) = delete;

private:
  void take(Lock &Wanted);
  void release();

  const LockRank Rank;
  Lock *Taken = nullptr;
};

/// Holds the runtime lock, which a forked child finds free. Take it only inside
/// a BusyScope, or a signal handler that allocates would walk in.
class RuntimeLock : LockScope {
public:
  RuntimeLock();

  static bool isHeldByThisThread();
  static bool comesFree();

  /// Runs once, while there is one thread.
  static void moveTo(Lock &Uninherited);
};

/// For a thread that jumps out of a signal handler, never to come back.
void abandonLocks();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SUPPORT_LOCK_H
