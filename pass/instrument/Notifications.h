//===- Notifications.h - Tells the runtime of rare events -------*- C++ -*-===//

#ifndef MEMPROF_PASS_NOTIFICATIONS_H
#define MEMPROF_PASS_NOTIFICATIONS_H

#include "llvm/IR/IRBuilder.h"

namespace mprof::pass {

/// Before every constructor of the program's, and after every destructor.
inline constexpr int FirstPriority = 1;

/// Tells the runtime when the executable or library that gets this module is
/// loaded and unloaded.
void announceModule(llvm::Module &M);

/// If `Call` sets up a fiber, tells the runtime that whatever fibers ran on
/// that machine stack are gone.
void announceNewFiber(llvm::CallBase &Call);

/// Tells the runtime if `Setjmp`, which has just returned, did so by a jump.
void announceJumpBack(llvm::IRBuilder<> &Builder, llvm::CallBase &Setjmp);

} // namespace mprof::pass

#endif // MEMPROF_PASS_NOTIFICATIONS_H
