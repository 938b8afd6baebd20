//===- HeapGraph.h - Blocks, roots and the pointers between them *- C++ -*-===//

#ifndef MEMPROF_TOOL_SCAN_HEAPGRAPH_H
#define MEMPROF_TOOL_SCAN_HEAPGRAPH_H

#include "scan/Routes.h"

#include <span>
#include <string>

namespace mprof {

/// A block's index in the capture. Roots follow the blocks.
using NodeId = uint32_t;
inline constexpr NodeId NoNode = UINT32_MAX;

/// How good a claim a pointer has to own its block, worst first. A Word only
/// looks like a pointer; PartKind explains the others.
enum class Claim : uint8_t { Link, Word, Pointer, Owner };

struct Edge {
  NodeId Target;
  RouteId Route : 30;
  Claim Rank : 2;
};

/// How many steps early a walk asks the cache for what it will need.
inline constexpr size_t Lookahead = 16;

struct HeapGraph {
  struct EdgeRange {
    uint32_t Begin = 0, End = 0;
  };

  NodeId BlockCount = 0;
  std::vector<EdgeRange> Nodes;
  std::vector<Edge> Edges;
  /// Of equal claims at one distance, an earlier root's wins.
  std::vector<std::string> RootNames;
  Routes AllRoutes;
  /// For each block, the capacity that a vector or string does not use.
  std::vector<uint64_t> UnusedBytes;

  /// For a walk that is at `Queue[At]`: asks the cache for later nodes' edges.
  void prefetchAhead(std::span<const NodeId> Queue, size_t At) const {
    if (At + 2 * Lookahead < Queue.size()) {
      __builtin_prefetch(&Nodes[Queue[At + 2 * Lookahead]]);
      __builtin_prefetch(Edges.data() + Nodes[Queue[At + Lookahead]].Begin);
    }
  }

  bool isBlock(NodeId Node) const { return Node < BlockCount; }
  std::span<const Edge> edgesOf(NodeId Node) const {
    return {Edges.data() + Nodes[Node].Begin, Edges.data() + Nodes[Node].End};
  }
};

} // namespace mprof

#endif // MEMPROF_TOOL_SCAN_HEAPGRAPH_H
