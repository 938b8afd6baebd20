//===- Rebinding.h - Sends other allocators' calls to bindings --*- C++ -*-===//
//
// The runtime exports none of their names, and changes no code. It replaces a
// function's address with its binding's in three kinds of place:
//
//   the exporter's symbol table   for lazy calls, later libraries and `dlsym`
//   words that the loader filled  for the modules that are loaded already
//   abi::AllocatorUses            for rebuilt code in the allocator's own
//   module
//
// These take the loader's lock, and run inside a BusyScope.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_ALLOCATORS_REBINDING_H
#define MEMPROF_RUNTIME_ALLOCATORS_REBINDING_H

#include "memprof/allocator_abi.h"

#include <span>

namespace mprof::rt {

/// Does the first two, for the modules that are new since the last call.
void rebindExports();

void rebindUses(std::span<const abi::AllocatorUse> Uses);

/// Whether the program's `malloc` is one that comes before the runtime's, and
/// has a binding. Takes no lock.
bool isMallocRebound();

/// Whether a sanitizer has replaced `malloc`. Its calls are left alone.
bool hasSanitizerHeap();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_ALLOCATORS_REBINDING_H
