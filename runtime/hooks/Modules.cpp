//===- Modules.cpp - Libraries that come and go ---------------------------===//
//
// The runtime copies what it needs from a module, but it finds those copies by
// address, and the next library may get the same one.
//
//===----------------------------------------------------------------------===//

#include "counting/Threads.h"
#include "recorder/Process.h"
#include "stack/Contexts.h"
#include "support/Warnings.h"
#include "system/NextSymbol.h"

using namespace mprof;
using namespace mprof::rt;

void __mprof_module_loaded(uint32_t Version, const void *Address) {
  if (Version == abi::Version)
    return;
  const BusyScope Running;
  startProcess();
  const char *Path = objectHolding(Address).Path;
  warnAloud(
      *Path ? Path : "the program", " has code built for ABI version ", Version,
      " and the runtime has version ", abi::Version,
      ", so nothing more is recorded; rebuild all of it with one MemProf");
  giveUpRecording();
}

void __mprof_module_unloading(const void *Address) {
  // The executable's destructors are the first to run at exit, and from then
  // on nothing is unmapped.
  static bool Exiting;
  if (Exiting || isBusy())
    return;
  const BusyScope Running;
  const LoadedObject Module = objectHoldingAfterFork(Address);
  Exiting = !*Module.Path;
  if (Exiting)
    return;
  forgetSlotsIn(Module.Start, Module.End);
  forgetSitesIn(Module.Start, Module.End);
  forgetCachedSitesIn(Module.Start, Module.End);
}
