//===- RuntimeCalls.h - Calling the runtime from IR -------------*- C++ -*-===//

#ifndef MEMPROF_PASS_RUNTIMECALLS_H
#define MEMPROF_PASS_RUNTIMECALLS_H

#include "llvm/IR/IRBuilder.h"

namespace mprof::pass {

/// Declares a function of the runtime. Calls go straight through the GOT, which
/// is faster than a PLT entry and works while the loader still relocates.
llvm::FunctionCallee runtimeFunction(llvm::Module &M, llvm::StringRef Name,
                                     llvm::FunctionType *Type);

/// Calls a function of the runtime that returns nothing and does not throw.
llvm::CallInst *callRuntime(llvm::IRBuilder<> &Builder, llvm::StringRef Name,
                            llvm::ArrayRef<llvm::Value *> Arguments);

/// A place that is reached when `Call` returns, and in no other way.
llvm::Instruction *placeAfter(llvm::CallBase &Call);

/// Starts a function of which each executable or library keeps one copy.
llvm::Function *createSharedHelper(llvm::Module &M, const llvm::Twine &Name,
                                   llvm::FunctionType *Type);

} // namespace mprof::pass

#endif // MEMPROF_PASS_RUNTIMECALLS_H
