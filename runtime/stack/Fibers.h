//===- Fibers.h - A shadow stack for each fiber -----------------*- C++ -*-===//
//
// Whoever switches saves the top, sets it to abi::NewFiberTop, and restores it
// when resumed. So only a fiber that starts sees that value, and asks for a
// stack. Nothing says when a fiber ends: its shadow stack is used again when
// its machine stack is.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_STACK_FIBERS_H
#define MEMPROF_RUNTIME_STACK_FIBERS_H

#include "stack/ShadowStack.h"

namespace mprof::rt {

/// `Address` is in the fiber's machine stack, near its start.
Chunk *shadowStackOfFiber(const void *Address);

/// Whatever fibers ran on this machine stack are gone.
void releaseFibersIn(uintptr_t Start, size_t Bytes);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_STACK_FIBERS_H
