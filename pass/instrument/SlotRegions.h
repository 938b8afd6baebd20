//===- SlotRegions.h - Where a function holds a slot ------------*- C++ -*-===//
//
// A path that makes no call should not pay for the shadow stack. So a function
// takes its slot in one or more regions: subtrees of the dominator tree, chosen
// so that they are entered as seldom as possible.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_SLOTREGIONS_H
#define MEMPROF_PASS_SLOTREGIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class BasicBlock;
class CallBase;
class Function;
} // namespace llvm

namespace mprof::pass {

struct SlotRegion {
  /// The first dominates the others. The slot is taken where it starts.
  llvm::SmallVector<llvm::BasicBlock *, 8> Blocks;
  /// Its size matters more than its speed.
  bool IsRare = false;
};

/// Returns disjoint regions that cover the reachable `Calls`. Splits blocks.
llvm::SmallVector<SlotRegion, 2>
chooseSlotRegions(llvm::Function &F, llvm::ArrayRef<llvm::CallBase *> Calls);

} // namespace mprof::pass

#endif // MEMPROF_PASS_SLOTREGIONS_H
