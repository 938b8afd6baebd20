//===- CallSelection.h - Which calls go on the shadow stack -----*- C++ -*-===//
//
// Looks at the whole module, and changes nothing.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_CALLSELECTION_H
#define MEMPROF_PASS_CALLSELECTION_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class CallBase;
class CallInst;
class Function;
class Module;
} // namespace llvm

namespace mprof::pass {

class HintEmitter;

/// The calls of one function that need something done.
struct SelectedCalls {
  /// These may allocate, and store their site in the function's slot.
  llvm::SmallVector<llvm::CallBase *> Framed;
  /// Those of `Framed` whose result may type the blocks of plain code, and
  /// whether their integer arguments matter to that.
  llvm::SmallVector<std::pair<llvm::CallBase *, bool>> Checked;
  /// These are rewritten to pass their site as an argument.
  llvm::SmallVector<llvm::CallBase *> Allocations;
  /// These must stay tail calls, so the slot is released before them.
  llvm::SmallVector<llvm::CallInst *> Jumps;
  /// Those of `Framed` that must become jumps when the stack is deep.
  llvm::SmallVector<llvm::CallInst *> JumpsWhenDeep;
  /// Those of `Framed` that must become jumps when they turn out to loop.
  llvm::SmallVector<llvm::CallInst *> JumpsWhenLooping;
  /// Tail calls after whose jump the caller's sizes must not type a block.
  llvm::SmallPtrSet<llvm::CallInst *, 2> ChangeSizes;

  bool needNothing() const {
    return Framed.empty() && Allocations.empty() && ChangeSizes.empty();
  }
};

class CallSelector {
public:
  CallSelector(llvm::Module &M, HintEmitter &Hints);

  SelectedCalls select(llvm::Function &F) const;

  /// Whether an exception that leaves `F` may next meet code that was not
  /// rebuilt, which would not reset the shadow stack.
  bool mayHavePlainCaller(const llvm::Function &F) const {
    return !OnlyFramedCallers.contains(&F);
  }

  /// Whether a block made during a call of `F` is sure to have a frame of `F`.
  bool alwaysHasFrame(const llvm::Function &F) const;

private:
  void findAllocatingFunctions(llvm::Module &M);
  void findBoundedFunctions(llvm::Module &M);
  bool mayAllocate(const llvm::CallBase &Call) const;
  bool mayLoop(const llvm::CallBase &TailCall) const;
  bool mayYieldUnhintedBlock(const llvm::CallInst &Call) const;
  void selectChecked(SelectedCalls &Calls) const;
  void selectLoopingTailCall(llvm::CallInst &Call, SelectedCalls &Calls) const;
  bool hasOnlyFramedCallers(const llvm::Function &F) const;

  HintEmitter &Hints;
  llvm::DenseSet<const llvm::Function *> Allocating;
  /// Every chain of tail calls from one of these comes to an end.
  llvm::DenseSet<const llvm::Function *> Bounded;
  llvm::DenseSet<const llvm::Function *> OnlyFramedCallers;
};

bool isInstrumentable(const llvm::Function &F);

} // namespace mprof::pass

#endif // MEMPROF_PASS_CALLSELECTION_H
