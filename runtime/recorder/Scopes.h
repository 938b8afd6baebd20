//===- Scopes.h - One thread's blocks, for heap assertions ------*- C++ -*-===//
//
// A scope keeps tables of its own, so it is exact whatever the profile samples
// and whatever other threads do. These run inside a BusyScope.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_RECORDER_SCOPES_H
#define MEMPROF_RUNTIME_RECORDER_SCOPES_H

#include "stack/Stacks.h"
#include "tables/FlatMap.h"
#include "types/Types.h"

namespace mprof::rt {

struct Source {
  const Stack *At;
  const Type *Of;

  uint64_t hash() const { return hashOf(At, Of); }
  bool operator==(const Source &) const = default;
  const Name *typeName() const { return Of ? Of->Name : nullptr; }
};

struct WatchedBlock {
  Source From;
  size_t Size;
  uint64_t Number;
};

struct Scope {
  Scope *Next;
  uint64_t Thread; ///< Its threadSerial.
  memprof_usage Total;
  FlatMap<const Name *, memprof_usage> ByType;
  FlatMap<Source, memprof_usage> BySource;
  FlatMap<const void *, WatchedBlock> Live;
};

/// These two need the runtime lock.
void beginScope(Scope &Begun);
void endScope(Scope &Ended);

void noteBlockInScopes(const void *Block, size_t Size, const Stack *At,
                       const Type *Of);

/// How many blocks scopes have seen.
MEMPROF_LOCAL inline uint64_t WatchedBlocks;

/// Leaves alone a block beyond the first `Watched`: by the time that `realloc`
/// returns, another thread may have been given the address.
void noteFreeInScopes(const void *Block, uint64_t Watched = UINT64_MAX);

/// For a forked child. Needs the runtime lock.
void forgetOtherThreadsScopes();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_RECORDER_SCOPES_H
