//===- Allocations.h - Rewrites direct calls of the allocators --*- C++ -*-===//
//
//   malloc(Size)  becomes  __mprof_malloc(Size, &Site, &malloc)
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_ALLOCATIONS_H
#define MEMPROF_PASS_ALLOCATIONS_H

namespace llvm {
class CallBase;
class Constant;
class Function;
} // namespace llvm

namespace mprof::pass {

class HintEmitter;

/// Makes `hook(n)` into `hook == malloc ? malloc(n) : hook(n)`, and the same
/// for `calloc` and `realloc`. Their blocks then need not await the call's
/// result.
void guessAllocators(llvm::Function &F, HintEmitter &Hints);

bool isRewritable(const llvm::CallBase &Call);

/// Replaces `Call`, and returns what took its place. `HoldsSlot` says that the
/// top slot of the shadow stack is the calling function's own.
llvm::CallBase *rewriteAllocation(llvm::CallBase &Call, llvm::Constant *Site,
                                  bool HoldsSlot);

} // namespace mprof::pass

#endif // MEMPROF_PASS_ALLOCATIONS_H
