//===- SandboxHooks.h - Sees the program confine itself ---------*- C++ -*-===//

#ifndef MEMPROF_RUNTIME_HOOKS_SANDBOXHOOKS_H
#define MEMPROF_RUNTIME_HOOKS_SANDBOXHOOKS_H

namespace mprof::rt {

/// Until this has run, the hooks go straight to the kernel.
void findNextSandboxFunctions();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_HOOKS_SANDBOXHOOKS_H
