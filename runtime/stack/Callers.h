//===- Callers.h - One frame inside code that was not rebuilt ---*- C++ -*-===//
//
// An allocator's return address tells which function called it. That is named
// by the exported symbol that contains it, or else by its module:
//
//   main calls parse, which calls     The stack is
//   malloc                            parse < main
//   add_token, an export              add_token < parse < main
//   a static function                 libparse.so < parse < main
//
// A module with rebuilt code may have plain code too, and an address does not
// say which it is in. There, only an export that is not on the stack is named.
//
// All of this reads the loader's tables without its lock, and needs the
// runtime's.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_STACK_CALLERS_H
#define MEMPROF_RUNTIME_STACK_CALLERS_H

#include "stack/Contexts.h"

namespace mprof::rt {

/// The stack of a block that the code at `Address` asked for, in the context
/// `At`.
const Stack *stackOfCaller(const Context &At, uintptr_t Address);

/// Shows `Forget` the range of each module that had a caller and is now gone.
void dropUnloadedCallers(void (*Forget)(uintptr_t Start, uintptr_t End));

/// Empty until there is a caller to forget. Needs no lock.
MEMPROF_LOCAL inline uintptr_t LoaderStart, LoaderBytes;

MEMPROF_INLINE bool isInLoader(const void *Address) {
  return addressOf(Address) - loadRelaxed(LoaderStart) <
         loadRelaxed(LoaderBytes);
}

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_STACK_CALLERS_H
