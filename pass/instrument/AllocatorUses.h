//===- AllocatorUses.h - Reaching allocators through a word -----*- C++ -*-===//
//
// memprof/allocator_abi.h says why.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_ALLOCATORUSES_H
#define MEMPROF_PASS_ALLOCATORUSES_H

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace mprof::pass {

/// Keeps the definition of an allocator's function out of line, so that its
/// calls are still there at the end.
void prepareAllocator(llvm::Function &F);

/// Runs after all else, which knows a call by its callee. Returns whether the
/// module uses any allocator.
bool routeAllocatorUses(llvm::Module &M);

/// Has the first constructor show the runtime all the uses of its executable or
/// library.
void announceAllocatorUses(llvm::Module &M);

} // namespace mprof::pass

#endif // MEMPROF_PASS_ALLOCATORUSES_H
