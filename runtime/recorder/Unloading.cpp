//===- Unloading.cpp - Libraries that come and go -------------------------===//

#include "recorder/Unloading.h"

#include "counting/Threads.h"
#include "stack/Contexts.h"
#include "support/Lock.h"

namespace mprof::rt {
namespace {

struct Leaving {
  Leaving *Next;
  uintptr_t Start, End;
  uint64_t Thread; ///< The threadSerial of the one that unloads it.
};

Leaving *AllLeaving, *Spare;

void forgetAddresses(uintptr_t Start, uintptr_t End) {
  forgetSlotsIn(Start, End);
  forgetSitesIn(Start, End);
  forgetCachedSitesIn(Start, End);
}

template <class Predicate> void forgetThose(Predicate IsGone) {
  const RuntimeLock Locked;
  for (Leaving **Link = &AllLeaving; *Link;) {
    Leaving *Module = *Link;
    if (!IsGone(*Module)) {
      Link = &Module->Next;
      continue;
    }
    forgetAddresses(Module->Start, Module->End);
    storeRelaxed(*Link, Module->Next);
    pushAtomically(Spare, Module);
  }
}

void forgetCallersThatLeft() {
  const RuntimeLock Locked;
  dropUnloadedCallers([](uintptr_t Start, uintptr_t End) {
    forgetSitesIn(slotOfCaller(Start), slotOfCaller(End));
    forgetCachedSitesIn(slotOfCaller(Start), slotOfCaller(End));
  });
}

} // namespace

void noteUnloading(const LoadedObject &Module) {
  const RuntimeLock Locked;
  forgetAddresses(Module.Start, Module.End);
  Leaving *Noted = Spare ? Spare : makeForever<Leaving>();
  if (!Noted)
    return;
  Spare = Noted->Next;
  *Noted = {nullptr, Module.Start, Module.End, threadSerial()};
  pushAtomically(AllLeaving, Noted);
}

void forgetUnloadedCallers() {
  if (!isBusy()) {
    const BusyScope Running;
    forgetCallersThatLeft();
  }
}

void forgetClosedModules() {
  forgetCallersThatLeft();
  if (loadAcquire(AllLeaving))
    forgetThose(
        [](const Leaving &Old) { return Old.Thread == threadSerial(); });
}

void forgetModulesUnder(const void *Address) {
  if (!loadAcquire(AllLeaving))
    return;
  const LoadedObject New = objectHoldingAfterFork(Address);
  forgetThose([&New](const Leaving &Old) {
    return Old.Start < New.End && New.Start < Old.End;
  });
}

} // namespace mprof::rt
