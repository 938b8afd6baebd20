//===- Components.cpp - Sets of blocks that all reach each other ----------===//
//
// Tarjan's algorithm, without recursion: a list may be millions of blocks long.
//
//===----------------------------------------------------------------------===//

#include "scan/Components.h"

#include <algorithm>

namespace mprof {

Components findComponents(const HeapGraph &Graph,
                          std::span<const NodeId> Blocks,
                          llvm::function_ref<bool(const Edge &)> Follows) {
  enum class Stage : uint8_t { Unseen, Open, Closed };
  struct Visit {
    NodeId Block;
    uint32_t NextEdge;
    uint32_t Lowest; ///< The earliest open block that it reaches.
  };

  // While a block is open, its entry in `Of` is its position in `Open`.
  Components Result = {std::vector<uint32_t>(Graph.BlockCount, NoNode), {}};
  std::vector<Stage> Stages(Graph.BlockCount);
  std::vector<NodeId> Open;
  std::vector<Visit> Path;

  const auto Enter = [&](NodeId Block) {
    Stages[Block] = Stage::Open;
    Result.Of[Block] = Open.size();
    Path.push_back({Block, Graph.Nodes[Block].Begin, Result.Of[Block]});
    Open.push_back(Block);
  };
  const auto Leave = [&] {
    const Visit Done = Path.back();
    Path.pop_back();
    if (Done.Lowest != Result.Of[Done.Block]) {
      Path.back().Lowest = std::min(Path.back().Lowest, Done.Lowest);
      return;
    }
    for (; Open.size() > Done.Lowest; Open.pop_back()) {
      Stages[Open.back()] = Stage::Closed;
      Result.Of[Open.back()] = Result.IsSource.size();
    }
    Result.IsSource.push_back(Path.empty());
  };

  for (const NodeId Start : Blocks) {
    if (Stages[Start] == Stage::Unseen)
      Enter(Start);
    while (!Path.empty()) {
      Visit &Current = Path.back();
      if (Current.NextEdge == Graph.Nodes[Current.Block].End) {
        Leave();
        continue;
      }
      const Edge &Next = Graph.Edges[Current.NextEdge++];
      if (!Follows(Next))
        continue;
      if (Stages[Next.Target] == Stage::Unseen)
        Enter(Next.Target);
      else if (Stages[Next.Target] == Stage::Open)
        Current.Lowest = std::min(Current.Lowest, Result.Of[Next.Target]);
      else
        Result.IsSource[Result.Of[Next.Target]] = false;
    }
  }
  return Result;
}

} // namespace mprof
