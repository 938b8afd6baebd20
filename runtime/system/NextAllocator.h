//===- NextAllocator.h - The allocator that does the work -------*- C++ -*-===//
//
// The program keeps the allocator that it would have had: the next one after
// the runtime in symbol order.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_SYSTEM_NEXTALLOCATOR_H
#define MEMPROF_RUNTIME_SYSTEM_NEXTALLOCATOR_H

#include "support/Support.h"

#include <stddef.h>

#include <type_traits>

namespace mprof::rt {

/// Usable at any time: each starts as a function that finds them all.
struct Allocator {
#define NEXT_ALLOCATOR(Symbol, Roles, EntryPoint, Id, Type, Fallback)          \
  std::add_pointer_t<Type> Id;
#include "memprof/allocators.inc"
  bool IsGlibc;
};

MEMPROF_LOCAL extern Allocator Next;

/// Returns false to a call that the search itself made.
bool findNextAllocator();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SYSTEM_NEXTALLOCATOR_H
