//===- BlockIndex.cpp - From an address to its block ----------------------===//

#include "scan/BlockIndex.h"

#include <bit>

namespace mprof {

/// Blocks whose starts are further apart are in different clusters.
static constexpr uint64_t ClusterGap = 1 << 20;

BlockIndex::BlockIndex(std::span<const HeapBlock> Blocks) : Blocks(Blocks) {
  NodeId First = 0;
  for (NodeId Next = 1; Next <= Blocks.size(); ++Next)
    if (Next == Blocks.size() ||
        Blocks[Next].Start - Blocks[Next - 1].Start > ClusterGap) {
      addCluster(First, Next);
      First = Next;
    }
  Recent = Clusters.data();
  if (!Blocks.empty()) {
    Lowest = Blocks.front().Start;
    Extent = Blocks.back().end() - Lowest;
  }
}

void BlockIndex::addCluster(NodeId First, NodeId End) {
  // It includes the address just past its last block.
  Cluster Added = {{Blocks[First].Start, Blocks[End - 1].end() + 1}};
  Added.FirstCell = Cells.size();
  Added.Shift = std::bit_width(Added.size() / (End - First)) + 1;
  const uint64_t LastCell = (Added.size() - 1) >> Added.Shift;
  NodeId Next = First;
  for (uint64_t Cell = 0; Cell <= LastCell + 1; ++Cell) {
    while (Next < End &&
           (Blocks[Next].Start - Added.Start) >> Added.Shift < Cell)
      ++Next;
    Cells.push_back(Next);
  }
  Clusters.push_back(Added);
}

} // namespace mprof
