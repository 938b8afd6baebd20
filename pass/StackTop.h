//===- StackTop.h - The IR that reads and moves __mprof_top -----*- C++ -*-===//
//
// All accesses are volatile: LTO would delete a store before `malloc`, and a
// signal handler must see them in order.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_STACKTOP_H
#define MEMPROF_PASS_STACKTOP_H

#include "llvm/IR/IRBuilder.h"

namespace mprof::pass {

llvm::Value *loadTop(llvm::IRBuilder<> &Builder);
void storeTop(llvm::IRBuilder<> &Builder, llvm::Value *Top);

/// Makes `Slot` the innermost one in use.
void storeTopAbove(llvm::IRBuilder<> &Builder, llvm::Value *Slot);

/// Takes the next slot just before `At`, whose block is split for that.
llvm::Value *takeSlot(llvm::Instruction &At);

/// The same by a call: smaller, and slower.
llvm::Value *takeSlotOutOfLine(llvm::Instruction &At);

llvm::Value *maskAddress(llvm::IRBuilder<> &Builder, llvm::Value *Address,
                         uint64_t Mask);

/// Declares a function of the runtime. Calls go straight through the GOT, which
/// is faster than a PLT entry and works while the loader still relocates.
llvm::FunctionCallee runtimeFunction(llvm::Module &M, llvm::StringRef Name,
                                     llvm::FunctionType *Type);

/// Calls a function of the runtime that returns nothing and does not throw.
void callRuntime(llvm::IRBuilder<> &Builder, llvm::StringRef Name,
                 llvm::ArrayRef<llvm::Value *> Arguments);

/// Starts a function of which each executable or library keeps one copy.
llvm::Function *createSharedHelper(llvm::Module &M, const llvm::Twine &Name,
                                   llvm::FunctionType *Type);

} // namespace mprof::pass

#endif // MEMPROF_PASS_STACKTOP_H
