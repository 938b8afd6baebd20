//===- Modules.cpp - A module's first constructor and last destructor -----===//

#include "allocators/Rebinding.h"
#include "profile/InlineNamespaces.h"
#include "recorder/Process.h"
#include "recorder/Unloading.h"
#include "support/ThreadLocal.h"
#include "support/Warnings.h"

#include "memprof/abi.h"

using namespace mprof;
using namespace mprof::rt;

void __mprof_module_loaded(uint32_t Version, const void *Address) {
  const BusyScope Running;
  forgetModulesUnder(Address);
  readInlineNamespacesOf(Address);
  if (Version == abi::Version)
    return;
  startProcess();
  const char *Path = objectHolding(Address).Path;
  warnAloud(
      *Path ? Path : "the program", " has code built for ABI version ", Version,
      " and the runtime has version ", abi::Version,
      ", so nothing more is recorded; rebuild all of it with one MemProf");
  giveUpRecording();
}

void __mprof_bind_allocators(const abi::AllocatorUse *First,
                             const abi::AllocatorUse *End) {
  const BusyScope Running;
  rebindUses({First, End});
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
  if (!Exiting)
    noteUnloading(Module);
}
