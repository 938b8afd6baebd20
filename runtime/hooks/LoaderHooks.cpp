//===- LoaderHooks.cpp - dlopen and dlclose -------------------------------===//
//
// Only the shared runtime has these hooks.
//
//===----------------------------------------------------------------------===//

#include "hooks/NewExports.h"
#include "recorder/Unloading.h"
#include "system/NextFunction.h"

namespace mprof::rt {
namespace {

NextFunction<void *(const char *, int)> Dlopen("dlopen");
NextFunction<int(void *)> Dlclose("dlclose");

/// A destructor may close another library, which then only goes afterwards.
[[gnu::tls_model("initial-exec")]] __thread bool IsClosing;

/// A later search would wipe out an error that the program has yet to read.
[[gnu::constructor]] void findNextFunctions() {
  Dlopen.get();
  Dlclose.get();
}

} // namespace

MEMPROF_EXPORT void *dlopenHook(const char *, int) __asm__("dlopen");
MEMPROF_EXPORT int dlcloseHook(void *) __asm__("dlclose");

void *dlopenHook(const char *Path, int Flags) {
  if (Path && !isBusy())
    adjustNewExportsFor(Path);
  // The loader picks the folders to search by its caller's address.
  MEMPROF_JUMP Dlopen.get()(Path, Flags);
}

int dlcloseHook(void *Library) {
  const bool IsNested = IsClosing;
  IsClosing = true;
  const int Result = Dlclose.get()(Library);
  IsClosing = IsNested;
  if (!IsNested && !isBusy()) {
    const BusyScope Running;
    forgetClosedModules();
  }
  return Result;
}

} // namespace mprof::rt
