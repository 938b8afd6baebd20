//===- Scopes.h - One thread's blocks, for heap assertions ------*- C++ -*-===//
//
// A scope keeps tables of its own, so it is exact whatever the profile samples
// and whatever other threads do. These run inside a BusyScope.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_SCOPES_H
#define MEMPROF_RUNTIME_SCOPES_H

#include "Stacks.h"
#include "Support.h"
#include "Types.h"

namespace mprof::rt {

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

#endif // MEMPROF_RUNTIME_SCOPES_H
