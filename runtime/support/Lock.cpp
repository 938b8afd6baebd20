//===- Lock.cpp - Locks for the cold paths --------------------------------===//

#include "support/Lock.h"

#include "support/Support.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace mprof::rt {
namespace {

enum : uint32_t { Free, Held, Contended };

Lock Initial;
Lock *Current = &Initial;

[[gnu::tls_model("initial-exec")]] __thread uint32_t Depth;

} // namespace

bool Lock::tryLock() {
  uint32_t Expected = Free;
  return compareAndSwap(State, Expected, Held);
}

void Lock::lock() {
  if (tryLock())
    return;
  while (__atomic_exchange_n(&State, Contended, __ATOMIC_ACQUIRE) != Free)
    syscall(SYS_futex, &State, FUTEX_WAIT_PRIVATE, Contended, nullptr);
}

void Lock::unlock() {
  if (__atomic_exchange_n(&State, Free, __ATOMIC_RELEASE) == Contended)
    syscall(SYS_futex, &State, FUTEX_WAKE_PRIVATE, 1);
}

RuntimeLock::RuntimeLock() {
  if (Depth == 0)
    Current->lock();
  ++Depth;
}

RuntimeLock::~RuntimeLock() {
  if (Depth > 0 && --Depth == 0)
    Current->unlock();
}

void RuntimeLock::moveTo(Lock &Uninherited) { Current = &Uninherited; }

void RuntimeLock::abandon() {
  if (Depth > 0)
    Current->unlock();
  Depth = 0;
}

} // namespace mprof::rt
