//===- Threads.cpp - Each thread's share of the runtime -------------------===//

#include "counting/Threads.h"

#include "counting/Sampler.h"

#include <sys/syscall.h>
#include <unistd.h>

namespace mprof::rt {
namespace {

/// How many seats a new thread looks at. More would leave fewer idle.
constexpr int SeatsTried = 8;

/// What one thread after another uses. Unlike its state, it survives a fork.
struct Seat {
  Seat *Next;
  pid_t Process, Thread;
  Chunk *Stack;
  ThreadState *State;
};

Seat *AllSeats;
Seat *LastTried;
ThreadState *AllStates;
uint32_t LastId;

[[gnu::tls_model("initial-exec")]] __thread Seat *OwnSeat;

/// A seat from before a fork is never taken: the forking thread is still in its
/// own, under another id.
Seat *takeIdleSeat(pid_t Process, pid_t Thread) {
  Seat *At = loadAcquire(LastTried);
  for (int Tried = 0; Tried < SeatsTried; ++Tried) {
    At = At && At->Next ? At->Next : loadAcquire(AllSeats);
    if (!At)
      return nullptr;
    storeRelease(LastTried, At);
    pid_t Last = loadRelaxed(At->Thread);
    if (At->Process == Process && syscall(SYS_tgkill, Process, Last, 0) != 0 &&
        errno == ESRCH && compareAndSwap(At->Thread, Last, Thread))
      return At;
  }
  return nullptr;
}

Seat *ownSeat() {
  if (OwnSeat)
    return OwnSeat;
  const auto Process = static_cast<pid_t>(syscall(SYS_getpid));
  const auto Thread = static_cast<pid_t>(syscall(SYS_gettid));
  Seat *Taken = takeIdleSeat(Process, Thread);
  if (!Taken &&
      (Taken = makeForever(Seat{nullptr, Process, Thread, nullptr, nullptr})))
    pushAtomically(AllSeats, Taken);
  // A signal handler may have taken one meanwhile, and be using its stack.
  Seat *None = nullptr;
  compareAndSwap(OwnSeat, None, Taken);
  return OwnSeat;
}

} // namespace

Chunk *shadowStackOfThread() {
  Seat *Own = ownSeat();
  if (Own && !Own->Stack)
    Own->Stack = newShadowStack();
  return Own ? Own->Stack : nullptr;
}

ThreadState *attachThread() {
  Seat *Own = ownSeat();
  if (Own && !Own->State)
    Own->State =
        static_cast<ThreadState *>(mapUninheritedPages(sizeof(ThreadState)));
  ThreadState *State = Own ? Own->State : nullptr;
  if (!State)
    return nullptr;
  if (!State->Id) {
    State->Id = addAtomically(LastId, 1);
    pushAtomically(AllStates, State);
  }
  State->LastBlock = nullptr;
  return Local.State = State;
}

ThreadState *allThreadStates() { return loadAcquire(AllStates); }

void forgetThreadStates() { AllStates = nullptr; }

void forgetCachedSitesIn(uintptr_t Start, uintptr_t End) {
  for (ThreadState *State = allThreadStates(); State; State = State->Next)
    State->Cache.forgetSitesIn(Start, End);
}

} // namespace mprof::rt
