//===- Arenas.cpp - The allocators beside the heap ------------------------===//

#include "counting/Arenas.h"

#include "counting/Threads.h"
#include "support/Warnings.h"

namespace mprof::rt {
namespace {

constinit InternTable<Arena> Known;
constinit PublishedList<Arena> InOrder;

/// A line each, since each is another thread's.
struct alignas(64) LoneShare : Share {};

} // namespace

Arena *internArena(std::string_view Kind, std::string_view Name) {
  const Arena Wanted = {{internName(Kind), internName(Name)}};
  return Wanted.Kind && Wanted.Name ? Known.intern(Wanted) : nullptr;
}

bool openArenaFirst(Arena &Used) {
  const RuntimeLock Locked;
  if (Used.OpenIn == profileGeneration())
    return true;
  auto *Record = recordAt<format::Arena>(publish(&Used));
  if (!Record)
    return false;
  // A signal handler may have jumped out of an earlier try.
  if (!InOrder.endsWith(Used)) {
    Used.Live.start(Record->Peak);
    Used.History = {};
    InOrder.append(Used);
  }
  storeRelease(Used.OpenIn, profileGeneration());
  return true;
}

Arena *firstArena() { return InOrder.first(); }

Account accountOf(ThreadState &T, Arena *In) {
  if (!In)
    return {&HeapLevel, &T.InHeap};
  Share **Own = T.InArenas.insert(In);
  if (Own && !*Own) {
    Share *Fresh = makeForever<LoneShare>();
    if (Fresh)
      In->Live.join(*Fresh);
    *Own = Fresh;
  }
  if (Own && *Own)
    return {&In->Live, *Own};
  warnOfNoMemory();
  static Share Unheeded;
  return {&In->Live, &Unheeded};
}

void flushSharesOf(ThreadState &T) {
  HeapLevel.flush(T.InHeap);
  T.InArenas.forEach([](Arena *In, Share *Own) {
    if (Own)
      In->Live.flush(*Own);
  });
}

void flushAllShares() {
  HeapLevel.flushAll();
  for (Arena *In = firstArena(); In; In = loadAcquire(In->Next))
    In->Live.flushAll();
}

} // namespace mprof::rt
