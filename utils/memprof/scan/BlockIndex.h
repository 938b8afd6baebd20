//===- BlockIndex.h - From an address to its block --------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_SCAN_BLOCKINDEX_H
#define MEMPROF_TOOL_SCAN_BLOCKINDEX_H

#include "capture/Capture.h"
#include "scan/HeapGraph.h"

#include <algorithm>

namespace mprof {

class BlockIndex {
public:
  /// The blocks are by address, and must outlive this.
  explicit BlockIndex(std::span<const HeapBlock> Blocks);

  /// A quick test that most words fail.
  bool isInRange(uint64_t Address) const { return Address - Lowest <= Extent; }

  /// The last block that starts at or before `Address`. NoNode if there is
  /// none, and perhaps also if that block ends before `Address`.
  NodeId lastFrom(uint64_t Address) {
    const NodeId *Cell = cellOf(Address);
    if (!Cell)
      return NoNode;
    const HeapBlock *After = std::ranges::upper_bound(
        Blocks.data() + Cell[0], Blocks.data() + Cell[1], Address, {},
        &HeapBlock::Start);
    return static_cast<NodeId>(After - Blocks.data() - 1);
  }

  /// One of the few blocks that `lastFrom` would look at first, or zero. No
  /// branch depends on it, so the cache misses of many calls overlap.
  NodeId near(uint64_t Address) {
    const NodeId *Cell = cellOf(Address);
    return Cell ? *Cell : 0;
  }

private:
  /// Blocks that lie close together. It is cut into cells of `1 << Shift`
  /// bytes, so that a cell has a few blocks on average.
  struct Cluster : AddressRange {
    size_t FirstCell = 0;
    unsigned Shift = 0;
  };

  void addCluster(NodeId First, NodeId End);

  const NodeId *cellOf(uint64_t Address) {
    if (!Recent->contains(Address)) {
      const auto After =
          std::ranges::upper_bound(Clusters, Address, {}, &Cluster::Start);
      if (!After[-1].contains(Address))
        return nullptr;
      Recent = &After[-1];
    }
    return &Cells[Recent->FirstCell +
                  ((Address - Recent->Start) >> Recent->Shift)];
  }

  std::span<const HeapBlock> Blocks;
  /// The first is empty and at zero, so that every address has one below it.
  std::vector<Cluster> Clusters = {Cluster{}};
  /// How many blocks start before each cell.
  std::vector<NodeId> Cells;
  const Cluster *Recent = nullptr;
  uint64_t Lowest = 0, Extent = 0;
};

} // namespace mprof

#endif // MEMPROF_TOOL_SCAN_BLOCKINDEX_H
