//===- WrapperTest.h - Whether a block is counted already -------*- C++ -*-===//
//
// A replaced `malloc` or `operator new` may have memory of its own, wrap
// another allocator, or cut up one of its blocks. Only the first makes blocks
// that have yet to count. The first calls are watched closely, and their
// verdicts stand.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_ALLOCATORS_WRAPPERTEST_H
#define MEMPROF_RUNTIME_ALLOCATORS_WRAPPERTEST_H

#include "allocators/Bindings.h"
#include "counting/Sampler.h"
#include "counting/Threads.h"
#include "recorder/ForeignBlocks.h"
#include "recorder/InnerBlocks.h"

namespace mprof::rt {

/// Made just before one call.
class WrapperTest {
public:
  explicit WrapperTest(Binding &Bound) : Bound(Bound) {
    // No block then skips the sampler. A countdown may be drawn anew at any
    // time.
    if (Probes)
      Local.SampleBytes = UnknownRate;
  }

  /// To be set in the thread's mode during the call.
  uint32_t mark() const { return Probes ? Probing : 0U; }

  /// Comes just after the call. `Block` may be null.
  bool isCountedAlready(const void *Block, size_t Size) {
    const bool HasAllocated =
        Probes ? Probed.Count != InnerCount : Activity() != Before;
    if (Probes && !HasAllocated)
      Local.SampleBytes = Rate;
    if (!Block)
      return true;
    if (Probes && HasAllocated && liesInInnerBlock(Block, Size))
      return true;
    // An empty block may leave no trace.
    if (!Probes && (HasAllocated || Size == 0))
      return true;
    if (loadRelaxed(Bound.Carves) == Unknown) [[unlikely]]
      storeRelaxed(Bound.Carves,
                   Local.State && Blocks.covers(Block) ? Yes : No);
    return loadRelaxed(Bound.Carves) == Yes;
  }

private:
  /// What changes when the thread gets a heap block, sampled or not.
  struct Activity {
    uint64_t Countdown = Local.Countdown;
    const ThreadState *State = Local.State;
    int64_t NetBytes = State ? State->InHeap.NetBytes : 0;
    const void *LastBlock = State ? State->LastBlock : nullptr;

    bool operator==(const Activity &) const = default;
  };

  bool liesInInnerBlock(const void *Block, size_t Size) {
    const InnerBlocks::Extent *Inner = Probed.around(Block, InnerCount);
    if (!Inner)
      return false;
    if (Inner->Size > Size + MaxPrefixBytes)
      storeRelaxed(Bound.Carves, Yes);
    storeRelaxed(Bound.PassesOn, Yes);
    return true;
  }

  Binding &Bound;
  const bool Probes = loadRelaxed(Bound.PassesOn) != Yes;
  const uint32_t Rate = Local.SampleBytes, InnerCount = Probed.Count;
  const Activity Before;
};

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_ALLOCATORS_WRAPPERTEST_H
