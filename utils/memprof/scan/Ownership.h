//===- Ownership.h - One holder for each block ------------------*- C++ -*-===//
//
// A block goes to the best claim on it, and among equal ones to the nearest to
// a root. Blocks that have the best claims on each other would wait for ever:
//
//   (stack) --word--> Window --owner--> Button --owner--> Label
//                        ^----pointer-----'                 ^--word-- (stack)
//
// Then a weaker claim gets one of them, where it takes the least from others:
// the Window, which leads to the rest, and not the Label.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_SCAN_OWNERSHIP_H
#define MEMPROF_TOOL_SCAN_OWNERSHIP_H

#include "capture/Capture.h"
#include "scan/Components.h"

namespace mprof {

struct Holder {
  NodeId Source = NoNode; ///< None for a lost block.
  RouteId Route : 29 = NoSteps;
  Claim Rank : 2 = Claim::Link;
  bool IsShared : 1 = false;
};

struct Ownership {
  std::vector<Holder> Holders; ///< For each block.
  /// All blocks, each after its holder: the reachable ones, then the lost ones,
  /// then the indirect ones.
  std::vector<NodeId> Order;
  size_t ReachableCount = 0, LostCount = 0;
  /// Of the blocks that are not reachable. Each source has one lost block.
  Components Unreached;

  std::span<const NodeId> reachable() const {
    return std::span(Order).first(ReachableCount);
  }
  std::span<const NodeId> lost() const {
    return std::span(Order).subspan(ReachableCount, LostCount);
  }
  std::span<const NodeId> indirect() const {
    return std::span(Order).subspan(ReachableCount + LostCount);
  }
};

Ownership chooseOwners(const HeapGraph &Graph,
                       std::span<const HeapBlock> Blocks);

} // namespace mprof

#endif // MEMPROF_TOOL_SCAN_OWNERSHIP_H
