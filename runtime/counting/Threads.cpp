//===- Threads.cpp - Each thread's share of the runtime -------------------===//

#include "counting/Threads.h"

#include "support/SystemCall.h"

namespace mprof::rt {
namespace {

/// A new thread looks at this many seats, and frees those whose threads are
/// gone. So no more than about one seat in this many is wasted.
constexpr size_t SeatsChecked = 8;

struct Occupant {
  pid_t Process, Thread;
  const ThreadLocal *Locals;
};

/// What one thread after another uses. Unlike its state, it survives a fork.
struct alignas(64) Seat {
  Seat *Next, *NextIdle;
  uint64_t Serial; ///< The thread's; written last. Zero while the seat is idle.
  Occupant By;
  Chunk *Stack;
  ThreadState *State;
};

/// Has no lock, since a signal handler may be a thread's first instrumented
/// code. The head carries a count, or a thread that was held up could take it
/// for unchanged after the same seat has left and come back.
class IdleSeats {
public:
  void push(Seat &Idle) {
    uint64_t Seen = loadAcquire(Head);
    do
      storeRelaxed(Idle.NextIdle, seatIn(Seen));
    while (!compareAndSwap(Head, Seen, replacing(Seen, &Idle)));
  }

  Seat *pop() {
    uint64_t Seen = loadAcquire(Head);
    while (Seat *First = seatIn(Seen))
      if (compareAndSwap(Head, Seen,
                         replacing(Seen, loadRelaxed(First->NextIdle))))
        return First;
    return nullptr;
  }

private:
  /// Addresses have 48 bits, unless a program asks for more.
  static constexpr uint64_t CountUnit = (uint64_t{1} << 48) / alignof(Seat);

  static Seat *seatIn(uint64_t Word) {
    return reinterpret_cast<Seat *>(Word % CountUnit * alignof(Seat));
  }
  static uint64_t replacing(uint64_t Word, const Seat *First) {
    return (Word / CountUnit + 1) * CountUnit +
           reinterpret_cast<uintptr_t>(First) / alignof(Seat);
  }

  uint64_t Head = 0;
};

Seat *AllSeats;
Seat *LastChecked;
IdleSeats Idle;
ThreadState *AllStates;
uint32_t LastId;

[[gnu::tls_model("initial-exec")]] __thread Seat *OwnSeat;

void freeIfVacated(Seat &At, const Occupant &Self, bool MayAskKernel) {
  uint64_t Serial = loadAcquire(At.Serial);
  if (!Serial || Serial == threadSerial())
    return;
  // The kernel cannot speak for a seat from before a fork: the forking thread
  // is still in its own, under another id.
  const bool IsGone =
      At.By.Locals == Self.Locals ||
      (MayAskKernel && At.By.Process == Self.Process &&
       systemCall(SYS_tgkill, Self.Process, At.By.Thread, 0) == -ESRCH);
  if (IsGone && compareAndSwap(At.Serial, Serial, 0))
    Idle.push(At);
}

void freeVacatedSeats(const Occupant &Self) {
  // Under seccomp, the only proof may be that this thread got another's stack.
  if (Self.Process <= 0 || Self.Thread <= 0 ||
      !isAllowed(SYS_tgkill, {Self.Process, Self.Thread})) {
    for (Seat *At = loadAcquire(AllSeats); At; At = At->Next)
      freeIfVacated(*At, Self, false);
    return;
  }
  Seat *At = loadAcquire(LastChecked), *First = nullptr;
  for (size_t Checked = 0; Checked < SeatsChecked; ++Checked) {
    At = At && At->Next ? At->Next : loadAcquire(AllSeats);
    if (At == First)
      return;
    First = First ? First : At;
    storeRelease(LastChecked, At);
    freeIfVacated(*At, Self, true);
  }
}

Seat *ownSeat() {
  if (OwnSeat)
    return OwnSeat;
  const Occupant Self = {processId(),
                         static_cast<pid_t>(systemCall(SYS_gettid)), &Local};
  freeVacatedSeats(Self);
  Seat *Taken = Idle.pop();
  if (!Taken && (Taken = makeForever<Seat>()))
    pushAtomically(AllSeats, Taken);
  if (!Taken)
    return nullptr;
  Taken->By = Self;
  storeRelease(Taken->Serial, threadSerial());
  // A signal handler may have taken one meanwhile, and be using its stack.
  Seat *None = nullptr;
  compareAndSwap(OwnSeat, None, Taken);
  return OwnSeat;
}

} // namespace

Chunk *shadowStackOfThread() {
  Seat *Held = ownSeat();
  if (Held && !Held->Stack)
    Held->Stack = newShadowStack();
  return Held ? Held->Stack : nullptr;
}

ThreadState *attachThread() {
  Seat *Held = ownSeat();
  if (Held && !Held->State)
    Held->State =
        static_cast<ThreadState *>(mapUninheritedPages(sizeof(ThreadState)));
  ThreadState *State = Held ? Held->State : nullptr;
  if (!State)
    return nullptr;
  if (!State->Id) {
    storeRelease(State->Id, addAtomically(LastId, 1));
    pushAtomically(AllStates, State);
    HeapLevel.join(State->InHeap);
  }
  State->LastBlock = nullptr;
  return State;
}

ThreadState *allThreadStates() { return loadAcquire(AllStates); }

void forgetThreadStates() { AllStates = nullptr; }

void forgetCachedSitesIn(uintptr_t Start, uintptr_t End) {
  for (ThreadState *State = allThreadStates(); State; State = State->Next)
    State->Cache.forgetSitesIn(Start, End);
}

} // namespace mprof::rt
