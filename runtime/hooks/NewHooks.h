//===- NewHooks.h - The runtime's operator new and delete -------*- C++ -*-===//

#ifndef MEMPROF_RUNTIME_HOOKS_NEWHOOKS_H
#define MEMPROF_RUNTIME_HOOKS_NEWHOOKS_H

#include <stddef.h>

namespace mprof::rt {

inline constexpr size_t NewFormCount = 0
#define OPERATOR(...) +1
#include "memprof/allocators.inc"
    ;

/// The runtime's own function for a form.
void *newHook(size_t Which);

/// Whether `Symbol` names one of the replaceable operators.
bool isNewForm(const char *Symbol);

/// Whether a library that the program started with has `operator new`.
bool hasOtherOperatorNew();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_HOOKS_NEWHOOKS_H
