//===- Fibers.cpp - A shadow stack for each fiber -------------------------===//

#include "stack/Fibers.h"

#include "support/Lock.h"
#include "support/Memory.h"
#include "support/ThreadLocal.h"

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

} // namespace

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
