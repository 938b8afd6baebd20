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

/// Asks `__mprof_in_tail_loop`.
llvm::Value *isInTailLoop(llvm::IRBuilder<> &Builder);

/// Calls `__mprof_sizes_change` just before `Jump`.
void announceSizesChange(llvm::Instruction &Jump);

/// Just before `After`, calls `__mprof_returned` if the runtime awaits `Call`,
/// which holds `Slot`. Splits the block, and returns the one with that call.
llvm::BasicBlock *announceReturn(llvm::CallBase &Call, llvm::Instruction &After,
                                 llvm::Value *Slot, bool WithIntegers);

llvm::Value *maskAddress(llvm::IRBuilder<> &Builder, llvm::Value *Address,
                         uint64_t Mask);

} // namespace mprof::pass

#endif // MEMPROF_PASS_STACKTOP_H
