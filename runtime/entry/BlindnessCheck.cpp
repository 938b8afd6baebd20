//===- BlindnessCheck.cpp - Whether malloc reaches the runtime ------------===//

#include "entry/BlindnessCheck.h"

#include "allocators/Rebinding.h"
#include "recorder/OwnHooks.h"
#include "support/Warnings.h"
#include "system/NextSymbol.h"

#include <gnu/libc-version.h>

namespace mprof::rt {

bool canSeeAllocations() {
  const void *Instead = findMallocHooks();
  if (!Instead && !isStaticallyLinked())
    return true;

  constexpr std::string_view Blind = "cannot see this program's allocations: ";
  const LoadedObject Owner = objectHolding(Instead);
  const char *Runtime = objectHolding(&OwnHook).Path;
  if (isStaticallyLinked())
    warnAloud(Blind, "it is linked statically; link it without -static");
  else if (hasSanitizerHeap())
    warnAloud(Blind, "a sanitizer such as AddressSanitizer has replaced "
                     "malloc; build without -fsanitize");
  else if (!*Owner.Path)
    warnAloud(Blind,
              "it defines malloc itself; rebuild it with this MemProf and "
              "its shared runtime, or link its allocator as a shared library");
  else if (Owner.Start == objectHolding(gnu_get_libc_version()).Start)
    warnAloud(Blind,
              "it was not linked with libmemprof_rt; start it with "
              "`memprof run --`, or with LD_PRELOAD=",
              Runtime);
  else
    warnAloud(Blind, "malloc comes from ", Owner.Path,
              "; link or preload libmemprof_rt before that library");
  return false;
}

} // namespace mprof::rt
