//===- ScanDesk.cpp - Waiting for `memprof run` to scan -------------------===//

#include "system/ScanDesk.h"

#include "support/Files.h"
#include "support/Memory.h"
#include "support/Signals.h"
#include "support/Support.h"
#include "support/Warnings.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/single_threaded.h>
#include <time.h>

namespace mprof::rt {
namespace {

desk::Desk *Shared;

/// The call that a seccomp filter forbids, or null.
const char *forbiddenCall() {
  const auto Word = reinterpret_cast<long>(&Shared->Bell);
  if (!isAllowed(SYS_futex, {Word, FUTEX_WAIT}) ||
      !isAllowed(SYS_futex, {Word, FUTEX_WAKE, 1}))
    return "futex on shared memory";
  // With it, a thread that was stopped in a timed wait goes on.
  if (!__libc_single_threaded && !isAllowed(SYS_restart_syscall, {}))
    return "restart_syscall";
  return nullptr;
}

long ringBell() {
  addAtomically(Shared->Bell, 1);
  return systemCall(SYS_futex, &Shared->Bell, FUTEX_WAKE, 1);
}

/// Null once the desk has closed.
desk::Ticket *claimTicket() {
  while (openDesk()) {
    for (desk::Ticket &Each : Shared->Tickets)
      if (uint32_t Seen = desk::Free;
          compareAndSwap(Each.State, Seen, desk::Claimed))
        return &Each;
    // Those of killed processes are the tool's to free.
    ringBell();
    constexpr timespec Nap = {0, 2'000'000};
    const uint32_t Never = 0;
    systemCall(SYS_futex, &Never, FUTEX_WAIT, 0, &Nap);
  }
  return nullptr;
}

} // namespace

void joinDesk(const char *Setting, uint64_t RunId) {
  std::string_view Rest = Setting ? Setting : "";
  const uint64_t Inode = consumeNumber(Rest);
  // Once the tool has gone, the path may lead to any file of another process.
  if (!Inode || !Rest.starts_with(':') ||
      identityOf(Rest.data() + 1).Inode != Inode)
    return;
  const File Open(Rest.data() + 1, O_RDWR);
  uint32_t Version = 0;
  if (!Open || Open.read(&Version, sizeof Version).size() != sizeof Version ||
      Version != desk::Version)
    return;
  const long Start = mapMemory(sizeof *Shared, MAP_SHARED, Open.descriptor());
  if (errorIn(Start))
    return;
  if (auto *Found = reinterpret_cast<desk::Desk *>(Start);
      Found->RunId == RunId)
    Shared = Found;
  else
    systemCall(SYS_munmap, Start, sizeof *Shared);
}

const desk::Desk *openDesk() {
  return Shared && !(loadAcquire(Shared->Clerk) & desk::Answered) ? Shared
                                                                  : nullptr;
}

int waitForScan(const desk::Request &Asked) {
  if (!openDesk())
    return ENOTCONN;
  if (const char *Call = forbiddenCall()) {
    warn("a scan was skipped; let the program's seccomp filter allow ", Call);
    return EPERM;
  }
  // A handler's frames would lie in the part of the stack that counts as dead.
  const SignalsHeld Quiet(SignalsThatMayJump);
  desk::Ticket *Own = claimTicket();
  if (!Own)
    return ENOTCONN;
  Own->Asked = Asked;
  Own->Error = ENOTCONN;
  const uint32_t Waiting = loadAcquire(Shared->Clerk);
  storeRelease(Own->State, Waiting);
  // Either this thread sees the desk closed, or the closer sees the ticket.
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  long Result = ringBell();
  while (openDesk() && loadAcquire(Own->State) == Waiting &&
         (Result >= 0 || Result == -EAGAIN || Result == -EINTR))
    Result = systemCall(SYS_futex, &Own->State, FUTEX_WAIT, Waiting);
  const int Error = loadAcquire(Own->Error);
  Own->Asked.Pid = 0;
  storeRelease(Own->State, desk::Free);
  return Error;
}

} // namespace mprof::rt
