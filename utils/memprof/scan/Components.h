//===- Components.h - Sets of blocks that all reach each other --*- C++ -*-===//

#ifndef MEMPROF_TOOL_SCAN_COMPONENTS_H
#define MEMPROF_TOOL_SCAN_COMPONENTS_H

#include "scan/HeapGraph.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace mprof {

/// The strongly connected components of a part of the graph.
struct Components {
  /// For each block of that part. An edge never leads to a higher number.
  std::vector<uint32_t> Of;
  /// For each component: whether no other one leads to it.
  std::vector<bool> IsSource;

  bool isInSource(NodeId Block) const { return IsSource[Of[Block]]; }
};

/// The edges that `Follows` accepts must stay among `Blocks`.
Components findComponents(const HeapGraph &Graph,
                          std::span<const NodeId> Blocks,
                          llvm::function_ref<bool(const Edge &)> Follows);

} // namespace mprof

#endif // MEMPROF_TOOL_SCAN_COMPONENTS_H
