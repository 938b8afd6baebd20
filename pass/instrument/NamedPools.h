//===- NamedPools.h - Where a named pool's notes go -------------*- C++ -*-===//
//
// At pipeline start, a pool's function gets notes in its body, so that inlined,
// virtual and indirect calls are seen. Where that body may not be the one that
// runs, each direct call gets them too:
//
//   void *get(Pool *P, size_t N) {        B = get(P, N);      WithinPool
//     B = getMore(P, N);  WithinPool      __mprof_pool_alloc(&S, P, B, N);
//     __mprof_pool_alloc(&S, P, B, N);
//     return B;
//   }
//
// The runtime drops a section's notes under a call that is WithinPool for that
// section. So only the outermost counts, and an exception or a `longjmp` leaves
// no state behind.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_NAMEDPOOLS_H
#define MEMPROF_PASS_NAMEDPOOLS_H

#include "encoding/PoolEncoding.h"

#include "llvm/ADT/MapVector.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace mprof::pass {

using NamedPools = llvm::MapVector<llvm::Function *, PoolFunction>;

/// Reads and erases the front end's annotations.
NamedPools takePoolFunctions(llvm::Module &M);

/// Gives the calls in a `nodebug` function locations, without which their hints
/// would not outlive inlining. Runs before `attachHints`.
void locatePoolFunctions(const NamedPools &Pools);

/// Runs after `attachHints`.
void addPoolNotes(llvm::Module &M, const NamedPools &Pools);

} // namespace mprof::pass

#endif // MEMPROF_PASS_NAMEDPOOLS_H
