//===- OwnHooks.h - Which allocators are the runtime's own ------*- C++ -*-===//

#ifndef MEMPROF_RUNTIME_RECORDER_OWNHOOKS_H
#define MEMPROF_RUNTIME_RECORDER_OWNHOOKS_H

#include "stack/ShadowStack.h"

#include <stddef.h>

namespace mprof::rt {

/// The addresses of the hooks that do their own counting. A rewritten call
/// whose callee is one of them may skip it. Null until that is known.
struct OwnHooks {
  void *(*Malloc)(size_t);
  void *(*Calloc)(size_t, size_t);
  void *(*Realloc)(void *, size_t);
  void *(*New)(size_t);
  void *(*NewArray)(size_t);
  /// What `operator new` does when the allocator has no memory.
  void *(*NewFailed)(size_t, SiteArgument);
  /// The C++ library's calls of `operator new` reach the runtime's.
  bool ServesCxxLibrary;
};

MEMPROF_LOCAL inline OwnHooks OwnHook;

/// Marks the runtime's `malloc`, `operator new` and their kin.
#define MEMPROF_ALLOCATOR [[gnu::section("mprof_allocators")]]

/// The linker defines these.
MEMPROF_LOCAL extern const char
    FirstOwnHook[] __asm__("__start_mprof_allocators");
MEMPROF_LOCAL extern const char
    EndOfOwnHooks[] __asm__("__stop_mprof_allocators");

inline bool isOwnHook(const void *Function) {
  return Function >= FirstOwnHook && Function < EndOfOwnHooks;
}

/// Whether the program's `malloc` is the runtime's very own. Usable at any
/// time.
bool isMallocOurs();

/// Fills in the C half of `OwnHook`. Returns null if the program's calls of
/// `malloc` reach the runtime, and otherwise what they reach.
const void *findMallocHooks();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_RECORDER_OWNHOOKS_H
