//===- NextFunction.h - A function that a hook passes on to -----*- C++ -*-===//

#ifndef MEMPROF_RUNTIME_SYSTEM_NEXTFUNCTION_H
#define MEMPROF_RUNTIME_SYSTEM_NEXTFUNCTION_H

#include "support/ThreadLocal.h"
#include "system/NextSymbol.h"

// Leaves no frame of the hook's behind. GCC makes it a jump because the runtime
// is always optimised.
#if __has_cpp_attribute(clang::musttail)
#define MEMPROF_JUMP [[clang::musttail]] return
#else
#define MEMPROF_JUMP return
#endif

namespace mprof::rt {

/// Found at first use. Use each in a constructor too, so that a signal handler
/// is not the first to ask the loader.
template <class Signature> class NextFunction {
public:
  constexpr explicit NextFunction(const char *Name) : Name(Name) {}

  Signature *get() { return Found ? Found : find(); }

private:
  MEMPROF_COLD Signature *find() {
    const BusyScope Running;
    return Found = nextSymbol<Signature>(Name, nullptr);
  }

  const char *Name;
  Signature *Found = nullptr;
};

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SYSTEM_NEXTFUNCTION_H
