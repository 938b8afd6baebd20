//===- Unloading.h - Libraries that come and go -----------------*- C++ -*-===//
//
// The runtime copies what it needs from a module, but it finds those copies by
// address, and the next library may get the same one. A module's last
// destructor is not the end of its code: another library's may still call it.
// So it is forgotten then, and again once it is surely gone.
//
// A module that was not rebuilt has no such destructor. But the loader calls
// `calloc` for each library before it maps it, whoever asked for the library.
//
// All but the last of these run inside a BusyScope.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_RECORDER_UNLOADING_H
#define MEMPROF_RUNTIME_RECORDER_UNLOADING_H

#include "stack/Callers.h"
#include "system/NextSymbol.h"

namespace mprof::rt {

void noteUnloading(const LoadedObject &Module);

/// The calling thread's outermost `dlclose` has returned.
void forgetClosedModules();

/// Where `dlclose` is not seen, or another thread is quicker: whatever was at
/// the place of the module that holds `Address` is gone.
void forgetModulesUnder(const void *Address);

void forgetUnloadedCallers();

/// For each call of `calloc` that was not rewritten, sampled or not.
MEMPROF_INLINE void noteCallocFrom(const void *Caller) {
  if (isInLoader(Caller)) [[unlikely]]
    forgetUnloadedCallers();
}

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_RECORDER_UNLOADING_H
