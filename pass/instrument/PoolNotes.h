//===- PoolNotes.h - The calls of pool_abi.h --------------------*- C++ -*-===//

#ifndef MEMPROF_PASS_POOLNOTES_H
#define MEMPROF_PASS_POOLNOTES_H

#include "encoding/PoolEncoding.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/IRBuilder.h"

namespace mprof::pass {

/// Tells the runtime of one run of a pool's function, from inside the function
/// or from around a call.
class PoolNotes {
public:
  /// `Arguments` leave out the one that a struct is returned through. Gives
  /// nothing if they or `Result` do not suit what the front end saw.
  static std::optional<PoolNotes> of(const PoolFunction &Named,
                                     llvm::ArrayRef<llvm::Value *> Arguments,
                                     llvm::Type &Result);

  void addBefore(llvm::IRBuilder<> &Builder);

  /// Returns the note that counts a block, if there is one. It needs a hint.
  llvm::CallInst *addAfter(llvm::IRBuilder<> &Builder, llvm::Value *Result);

  /// Whether `addBefore` took a block that an exception must put back.
  bool holdsBlock() const { return Resize; }
  void addOnUnwind(llvm::IRBuilder<> &Builder);

private:
  explicit PoolNotes(const PoolFunction &Named) : Named(Named) {}

  llvm::Value *given(PoolRole Role) const;
  llvm::Value *word(llvm::IRBuilder<> &Builder, PoolRole Role) const;
  llvm::Value *size(llvm::IRBuilder<> &Builder) const;
  void addCreated(llvm::IRBuilder<> &Builder, llvm::Value *Result);
  llvm::CallInst *note(llvm::IRBuilder<> &Builder, llvm::StringRef Event,
                       llvm::ArrayRef<llvm::Value *> Arguments) const;
  void noteWithoutBlock(llvm::IRBuilder<> &Builder, llvm::StringRef Event,
                        llvm::ArrayRef<llvm::Value *> Arguments) const;

  const PoolFunction &Named;
  llvm::SmallVector<std::pair<PoolRole, llvm::Value *>, 4> Given;
  llvm::Value *Resize = nullptr;
};

} // namespace mprof::pass

#endif // MEMPROF_PASS_POOLNOTES_H
