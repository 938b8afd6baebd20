//===- Arenas.h - The allocators beside the heap ----------------*- C++ -*-===//
//
// An arena of the API, a section of a pools file, or the mappings. Each has a
// peak and a timeline of its own. These run inside a BusyScope.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_COUNTING_ARENAS_H
#define MEMPROF_RUNTIME_COUNTING_ARENAS_H

#include "counting/Peak.h"
#include "counting/Timeline.h"
#include "profile/Publish.h"

namespace mprof::rt {

struct ThreadState;

struct Arena : ArenaName {
  Arena *Next = nullptr;
  uint32_t OpenIn = 0; ///< The profileGeneration that the rest are for.
  Series History = {};
  Level Live = {};
};

/// Needs the runtime lock. Returns null when memory has run out.
Arena *internArena(std::string_view Kind, std::string_view Name);

bool openArenaFirst(Arena &Used);

/// Puts it in this process's profile, once. Returns false if there is no room.
inline bool openArena(Arena &Used) {
  return loadAcquire(Used.OpenIn) == profileGeneration() ||
         openArenaFirst(Used);
}

/// Those that are open, in the order of the profile; the rest follow by `Next`.
Arena *firstArena();

/// Where one thread counts one allocator's blocks.
struct Account {
  Level *Of;
  Share *Own;
};

/// `In` is open, or null for the heap.
Account accountOf(ThreadState &T, Arena *In);

/// These take in the heap's unflushed bytes and every arena's.
void flushSharesOf(ThreadState &T);
void flushAllShares();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_COUNTING_ARENAS_H
