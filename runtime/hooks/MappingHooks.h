//===- MappingHooks.h - mmap, mremap and munmap -----------------*- C++ -*-===//

#ifndef MEMPROF_RUNTIME_HOOKS_MAPPINGHOOKS_H
#define MEMPROF_RUNTIME_HOOKS_MAPPINGHOOKS_H

#include "support/SystemCall.h"

namespace mprof::rt {

/// Until this has run, the hooks go straight to the kernel: they may be called
/// from inside an allocator, which `dlsym` could enter again.
void findNextMappingFunctions();

inline bool changesMappings(long Number) {
  return Number == SYS_mmap || Number == SYS_mremap || Number == SYS_munmap;
}

/// Makes one of those calls for the code at `Caller`, as libc's `syscall` does.
long changeMappings(long Number, const SystemCallArguments &Given,
                    const void *Caller);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_HOOKS_MAPPINGHOOKS_H
