//===- NextAllocator.h - The allocator that does the work -------*- C++ -*-===//
//
// The program keeps the allocator that it would have had: the next one after
// the runtime in symbol order.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_SYSTEM_NEXTALLOCATOR_H
#define MEMPROF_RUNTIME_SYSTEM_NEXTALLOCATOR_H

#include "support/ThreadLocal.h"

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

/// Whether `Address` lies in its library, if that is not libc. Takes no lock.
bool isInNextAllocator(const void *Address);

/// Another allocator may build the rest of its functions on `malloc`, and the
/// block must not count twice; nor must what it maps.
template <class Function, class... Arguments>
auto callNext(Function *Allocate, Arguments... Argument) {
  if (Next.IsGlibc)
    return Allocate(Argument...);
  const ThreadLocal Before = Local;
  Local.TopWhenBusy = __mprof_top;
  Local.Mode |= Busy;
  const auto Result = Allocate(Argument...);
  Local.Mode = Before.Mode;
  Local.Countdown = Before.Countdown;
  return Result;
}

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SYSTEM_NEXTALLOCATOR_H
