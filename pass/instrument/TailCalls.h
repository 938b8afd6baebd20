//===- TailCalls.h - Calls that may become jumps ----------------*- C++ -*-===//

#ifndef MEMPROF_PASS_TAILCALLS_H
#define MEMPROF_PASS_TAILCALLS_H

namespace llvm {
class CallBase;
class CallInst;
} // namespace llvm

namespace mprof::pass {

bool isInTailPosition(const llvm::CallBase &Call);

/// Whether the callee misses an integer that the calling function was given, or
/// finds it in another place.
bool changesIntegers(const llvm::CallBase &Call);

/// Gives a call in tail position a `ret` in its own block.
void giveOwnReturn(llvm::CallInst &Call);

/// Puts a copy of a call in tail position on a path of its own, taken when the
/// shadow stack is deep, and returns the copy. So the original may keep its
/// frame, and a loop of such calls still runs in bounded space.
llvm::CallInst *addJumpWhenDeep(llvm::CallInst &Call);

/// The same, but the runtime must also find that such calls are piling up.
llvm::CallInst *addJumpWhenLooping(llvm::CallInst &Call);

} // namespace mprof::pass

#endif // MEMPROF_PASS_TAILCALLS_H
