//===- Fibers.cpp - A shadow stack for each fiber -------------------------===//

#include "Fibers.h"

#include "Lock.h"
#include "Memory.h"
#include "ThreadLocal.h"

#include "memprof/memprof.h"

#include <ucontext.h>

#include <algorithm>

namespace mprof::rt {
namespace {

struct Fiber {
  Fiber *Next;
  uintptr_t Address;
  Chunk *Stack;
};

/// Fibers are listed by the zone of their address, so that those on one machine
/// stack are found without a search of all.
constexpr unsigned ZoneShift = 16;
constexpr size_t ListCount = size_t{1} << 14;

Fiber *Lists[ListCount];
Fiber *Unused;

Fiber *&listOfZone(uintptr_t Zone) { return Lists[Zone % ListCount]; }

void releaseFibersIn(uintptr_t Start, size_t Bytes) {
  if (isBusy())
    return;
  const BusyScope Running;
  const RuntimeLock Locked;
  const size_t Zones = std::min((Bytes >> ZoneShift) + 2, ListCount);
  for (size_t I = 0; I < Zones; ++I) {
    for (Fiber **Link = &listOfZone((Start >> ZoneShift) + I); *Link;) {
      Fiber *Listed = *Link;
      if (Listed->Address - Start >= Bytes) {
        Link = &Listed->Next;
        continue;
      }
      *Link = Listed->Next;
      pushAtomically(Unused, Listed);
    }
  }
}

} // namespace

Chunk *shadowStackOfFiber(const void *Address) {
  if (isBusy())
    return newShadowStack();
  const BusyScope Running;
  const RuntimeLock Locked;
  const auto Key = reinterpret_cast<uintptr_t>(Address);
  Fiber *&List = listOfZone(Key >> ZoneShift);
  for (const Fiber *Listed = List; Listed; Listed = Listed->Next)
    if (Listed->Address == Key)
      return Listed->Stack;

  Fiber *Fresh = Unused;
  if (Fresh)
    Unused = Fresh->Next;
  else if (!(Fresh = makeForever(Fiber{nullptr, 0, newShadowStack()})))
    return nullptr;
  Fresh->Address = Key;
  pushAtomically(List, Fresh);
  return Fresh->Stack;
}

} // namespace mprof::rt

using namespace mprof;

void __mprof_new_ucontext(const void *Context) {
  const stack_t &Stack = static_cast<const ucontext_t *>(Context)->uc_stack;
  rt::releaseFibersIn(reinterpret_cast<uintptr_t>(Stack.ss_sp), Stack.ss_size);
}

void __mprof_new_fiber_stack(const void *End, size_t Bytes) {
  rt::releaseFibersIn(reinterpret_cast<uintptr_t>(End) - Bytes, Bytes);
}

void *memprof_fiber_leave() {
  abi::Slot *Top = __mprof_top;
  __mprof_top = reinterpret_cast<abi::Slot *>(abi::NewFiberTop);
  return Top;
}

void memprof_fiber_return(void *State) {
  __mprof_top = static_cast<abi::Slot *>(State);
}
