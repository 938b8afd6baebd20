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

namespace mprof::rt {

/// Usable at any time: each starts as a function that finds them all.
struct Allocator {
  void *(*Malloc)(size_t);
  void (*Free)(void *);
  void *(*Calloc)(size_t, size_t);
  void *(*Realloc)(void *, size_t);
  void *(*Memalign)(size_t, size_t);
  void *(*AlignedAlloc)(size_t, size_t);
  int (*PosixMemalign)(void **, size_t, size_t);
  void *(*Valloc)(size_t);
  void *(*Pvalloc)(size_t);
  bool IsGlibc;
};

MEMPROF_LOCAL extern Allocator Next;

/// Returns false to a call that the search itself made.
bool findNextAllocator();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SYSTEM_NEXTALLOCATOR_H
