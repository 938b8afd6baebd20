//===- FiberHooks.cpp - Fiber switches in code that was not rebuilt -------===//
//
// Instrumented code saves and restores the top around its own switches. For
// other code, such as Boost.Fiber's library, these do.
//
//===----------------------------------------------------------------------===//

#include "system/NextFunction.h"

#include "memprof/abi.h"
#include "memprof/memprof.h"

#include <dlfcn.h>

namespace mprof::rt {

struct Transfer {
  void *Context, *Data;
};

namespace {

/// Boost's oldest `jump_fcontext` takes four words, and the rest fewer.
using BoostSwitch = Transfer(void *, void *, void *, void *);

NextFunction<int(void *, const void *)> Swapcontext("swapcontext");

[[gnu::constructor]] void findNextFunctions() { Swapcontext.get(); }

bool callerHasLeft() {
  return reinterpret_cast<uintptr_t>(__mprof_top) == abi::NewFiberTop;
}

template <class Function, class... Arguments>
auto switchAndRestore(Function *Switch, Arguments... Argument) {
  void *State = memprof_fiber_leave();
  const auto Result = Switch(Argument...);
  memprof_fiber_return(State);
  return Result;
}

/// Boost may have been loaded later, and only for the library that calls.
MEMPROF_COLD BoostSwitch *findBoostSwitch(const char *Name,
                                          const void *Caller) {
  const BusyScope Running;
  if (void *Global = findNextSymbol(Name))
    return reinterpret_cast<BoostSwitch *>(Global);
  const char *Path = objectHolding(Caller).Path;
  void *Found = dlsym(dlopen(Path, RTLD_LAZY | RTLD_NOLOAD), Name);
  return reinterpret_cast<BoostSwitch *>(Found);
}

} // namespace

MEMPROF_EXPORT int swapcontextHook(void *, const void *) __asm__("swapcontext");

int swapcontextHook(void *From, const void *To) {
  // With no frame of ours in it, a saved context may be resumed twice.
  if (callerHasLeft())
    MEMPROF_JUMP Swapcontext.get()(From, To);
  return switchAndRestore(Swapcontext.get(), From, To);
}

// The loader binds to a hidden version, and the linker does not. So a program
// still gets Boost's own functions linked in.
#define MEMPROF_BOOST_HOOK(Hook, Name)                                         \
  __asm__(".symver " #Hook ", " Name "@MEMPROF_HOOKS, remove");                \
  MEMPROF_EXPORT Transfer Hook(void *A, void *B, void *C, void *D) {           \
    static BoostSwitch *Switch;                                                \
    if (!loadRelaxed(Switch))                                                  \
      storeRelaxed(Switch,                                                     \
                   findBoostSwitch(Name, __builtin_return_address(0)));        \
    if (callerHasLeft())                                                       \
      MEMPROF_JUMP Switch(A, B, C, D);                                         \
    return switchAndRestore(Switch, A, B, C, D);                               \
  }

MEMPROF_BOOST_HOOK(mprofJumpFcontext, "jump_fcontext")
MEMPROF_BOOST_HOOK(mprofOntopFcontext, "ontop_fcontext")

// From Boost 1.87 on they are C++ functions.
MEMPROF_BOOST_HOOK(mprofMangledJumpFcontext,
                   "_ZN5boost7context6detail13jump_fcontextEPvS2_")
MEMPROF_BOOST_HOOK(
    mprofMangledOntopFcontext,
    "_ZN5boost7context6detail14ontop_fcontextEPvS2_PFNS1_10transfer_tES3_E")

} // namespace mprof::rt
