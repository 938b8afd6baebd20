//===- CleanupPads.h - Code that runs as an exception passes ----*- C++ -*-===//

#ifndef MEMPROF_PASS_CLEANUPPADS_H
#define MEMPROF_PASS_CLEANUPPADS_H

#include "llvm/IR/Instructions.h"

namespace mprof::pass {

/// Adds a landing pad that lets the exception go on, and returns its end.
llvm::ResumeInst *addCleanupPad(llvm::Function &F);

} // namespace mprof::pass

#endif // MEMPROF_PASS_CLEANUPPADS_H
