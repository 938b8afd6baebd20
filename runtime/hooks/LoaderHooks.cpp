//===- LoaderHooks.cpp - Libraries as they come and go --------------------===//
//
// Only the shared runtime has these hooks.
//
//===----------------------------------------------------------------------===//

#include "allocators/Bindings.h"
#include "allocators/Rebinding.h"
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

/// Each library's start-up code calls this, if it exists, before the library's
/// constructors: the one moment at which it is linked and has yet to run. It is
/// gprof's, and a program that is built with -pg has its own.
MEMPROF_HOOK void libraryStarts() __asm__("__gmon_start__");

void libraryStarts() {
  const BusyScope Running;
  rebindExports();
}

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
    forgetUnloadedBindings();
  }
  return Result;
}

} // namespace mprof::rt
