//===- RelativeOffset.h - An abi::Relative in IR ----------------*- C++ -*-===//

#ifndef MEMPROF_PASS_RELATIVEOFFSET_H
#define MEMPROF_PASS_RELATIVEOFFSET_H

#include "llvm/IR/Constants.h"
#include "llvm/IR/GlobalVariable.h"

namespace mprof::pass {

/// The address of a word in `Words`, an array of 32-bit integers.
inline llvm::Constant *addressOfWord(llvm::GlobalVariable &Words,
                                     unsigned Index) {
  llvm::Type *Word = llvm::Type::getInt32Ty(Words.getContext());
  return llvm::ConstantExpr::getInBoundsGetElementPtr(
      Word, &Words, llvm::ConstantInt::get(Word, Index));
}

/// What that word must hold to refer to `Target`. The linker works it out, so
/// the loader has nothing to relocate.
inline llvm::Constant *relativeOffset(llvm::GlobalVariable &Words,
                                      unsigned Index, llvm::Constant *Target) {
  using llvm::ConstantExpr;
  llvm::Type *Address = llvm::Type::getInt64Ty(Words.getContext());
  return ConstantExpr::getTrunc(
      ConstantExpr::getSub(
          ConstantExpr::getPtrToInt(Target, Address),
          ConstantExpr::getPtrToInt(addressOfWord(Words, Index), Address)),
      llvm::Type::getInt32Ty(Words.getContext()));
}

} // namespace mprof::pass

#endif // MEMPROF_PASS_RELATIVEOFFSET_H
