//===- Passes.h - What the plugin does to a module --------------*- C++ -*-===//

#ifndef MEMPROF_PASS_PASSES_H
#define MEMPROF_PASS_PASSES_H

namespace llvm {
class Module;
} // namespace llvm

namespace mprof::pass {

/// Runs first: keeps what the optimiser would lose about the source's calls.
void prepareModule(llvm::Module &M);

/// Whether `instrumentModule` will change nothing.
bool isLeftAlone(const llvm::Module &M);

/// Runs last: rewrites allocations and adds the shadow stack, at most once.
void instrumentModule(llvm::Module &M);

} // namespace mprof::pass

#endif // MEMPROF_PASS_PASSES_H
