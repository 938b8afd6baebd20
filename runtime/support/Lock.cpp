//===- Lock.cpp - Locks for the cold paths --------------------------------===//

#include "support/Lock.h"

#include "support/SystemCall.h"
#include "support/ThreadLocal.h"

#include <limits.h>
#include <linux/futex.h>
#include <time.h>

#include <algorithm>

namespace mprof::rt {
namespace {

constexpr uint32_t Contended = 1;
constexpr size_t RankCount = static_cast<size_t>(LockRank::Peak) + 1;

/// Most holders are done sooner than a thread can go to sleep.
constexpr int SpinsBeforeSleep = 200;

Lock Initial;
Lock *Current = &Initial;

/// By rank, the lock that this thread holds or is about to.
[[gnu::tls_model("initial-exec")]] __thread Lock *Wants[RankCount];

Lock *&wantedAt(LockRank Rank) { return Wants[static_cast<size_t>(Rank)]; }

uint32_t ownWord() {
  return static_cast<uint32_t>(threadSerial() % INT32_MAX + 1) * 2;
}

[[maybe_unused]] bool holdsNoneFrom(LockRank Rank) {
  return std::none_of(&wantedAt(Rank), Wants + RankCount, [](const Lock *L) {
    return L && L->isHeldByThisThread();
  });
}

} // namespace

bool Lock::isHeldByThisThread() const {
  return (loadRelaxed(Word) & ~Contended) == ownWord();
}

bool Lock::comesFree() const {
  constexpr timespec Nap = {0, 50'000};
  constexpr int Naps = 10'000;
  for (int Tried = 0; Tried < SpinsBeforeSleep + Naps; ++Tried) {
    const uint32_t Seen = loadRelaxed(Word);
    if (!Seen || isHeldByThisThread())
      return true;
    // On a word of its own, or it could take the waking of a real sleeper.
    if (const uint32_t Never = 0; Tried >= SpinsBeforeSleep)
      systemCall(SYS_futex, &Never, FUTEX_WAIT_PRIVATE, 0, &Nap);
  }
  return false;
}

void Lock::lock() {
  uint32_t Claim = ownWord();
  for (uint32_t Seen = 0; !compareAndSwap(Word, Seen, Claim); Seen = 0) {
    for (int Spins = 0; Seen && Spins < SpinsBeforeSleep; ++Spins)
      Seen = loadRelaxed(Word);
    if (!Seen || !compareAndSwap(Word, Seen, Seen | Contended))
      continue;
    systemCall(SYS_futex, &Word, FUTEX_WAIT_PRIVATE, Seen | Contended);
    // Only one sleeper is woken, so it has to wake the next.
    Claim |= Contended;
  }
}

void Lock::unlock() {
  if (__atomic_exchange_n(&Word, 0, __ATOMIC_ACQ_REL) & Contended)
    systemCall(SYS_futex, &Word, FUTEX_WAKE_PRIVATE, 1);
}

void LockScope::take(Lock &Wanted) {
  if (Wanted.isHeldByThisThread())
    return;
  MEMPROF_ASSERT(holdsNoneFrom(Rank));
  storeRelaxed(wantedAt(Rank), Taken = &Wanted);
  Wanted.lock();
}

void LockScope::release() {
  Taken->unlock();
  storeRelaxed(wantedAt(Rank), nullptr);
}

RuntimeLock::RuntimeLock() : LockScope(Current, LockRank::Runtime) {
  MEMPROF_ASSERT(isBusy());
}

bool RuntimeLock::isHeldByThisThread() { return Current->isHeldByThisThread(); }

bool RuntimeLock::comesFree() { return Current->comesFree(); }

void RuntimeLock::moveTo(Lock &Uninherited) { Current = &Uninherited; }

void abandonLocks() {
  for (Lock *&Wanted : Wants) {
    if (!Wanted)
      continue;
    if (Wanted->isHeldByThisThread())
      storeRelease(Wanted->Word, 0);
    // Even if it holds nothing, the thread may owe a sleeper its waking.
    systemCall(SYS_futex, &Wanted->Word, FUTEX_WAKE_PRIVATE, INT_MAX);
    Wanted = nullptr;
  }
}

} // namespace mprof::rt
