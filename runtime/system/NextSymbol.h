//===- NextSymbol.h - Finding what the runtime stands in for ----*- C++ -*-===//
//
// Unless they say otherwise these take the loader's lock, so they must stay off
// the ordinary way through `malloc`.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_SYSTEM_NEXTSYMBOL_H
#define MEMPROF_RUNTIME_SYSTEM_NEXTSYMBOL_H

#include <link.h>
#include <stddef.h>
#include <stdint.h>

namespace mprof::rt {

bool isStaticallyLinked();

/// The definition that the program would have had without the runtime, or null.
void *findNextSymbol(const char *Name, const char *Version = nullptr);

template <class Function>
Function *nextSymbol(const char *Name, Function *Fallback) {
  void *Found = findNextSymbol(Name);
  return Found ? reinterpret_cast<Function *>(Found) : Fallback;
}

/// An executable or a library.
struct LoadedObject {
  uintptr_t Start = 0, End = 0;
  const char *Path = ""; ///< Empty for the executable.
  size_t LoadOrder = 0;
  const link_map *Link = nullptr; ///< Only if it was found with no lock.
};

LoadedObject objectHolding(const void *Address);

/// Of the executable it may give only one segment, and it gives no order.
/// Before glibc 2.35 it finds nothing.
LoadedObject objectHoldingWithNoLock(const void *Address);

/// Tries that first, since a forked child may find the lock held for good.
LoadedObject objectHoldingAfterFork(const void *Address);

bool isCxxLibrary(const char *Path);

/// Whether a function's address is that of a stub in the executable, as it is
/// when code that is not position-independent takes it.
bool isCallStub(const void *Function);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SYSTEM_NEXTSYMBOL_H
