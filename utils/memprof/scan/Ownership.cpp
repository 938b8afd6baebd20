//===- Ownership.cpp - One holder for each block --------------------------===//

#include "scan/Ownership.h"

#include <algorithm>
#include <queue>
#include <tuple>

namespace mprof {

namespace {

/// Says in constant time whether one block is below another.
class Ancestry {
public:
  Ancestry(const HeapGraph &Graph, const Ownership &Tree)
      : Spans(Graph.BlockCount) {
    for (const NodeId Block : llvm::reverse(Tree.Order))
      if (const NodeId Above = Tree.Holders[Block].Source; Graph.isBlock(Above))
        Spans[Above].End += Spans[Block].End;
    // `End` turns from a count into the next number for a child, and stops at
    // the end of the span.
    uint32_t NextAtTop = 0;
    for (const NodeId Block : Tree.Order) {
      const NodeId Above = Tree.Holders[Block].Source;
      uint32_t &Next = Graph.isBlock(Above) ? Spans[Above].End : NextAtTop;
      const uint32_t Count = Spans[Block].End;
      Spans[Block] = {Next, Next + 1};
      Next += Count;
    }
  }

  bool isAtOrBelow(NodeId Block, NodeId Above) const {
    return Spans[Block].Begin >= Spans[Above].Begin &&
           Spans[Block].Begin < Spans[Above].End;
  }

private:
  /// A block's number in a walk of the tree, and the end of those below it.
  struct Span {
    uint32_t Begin = 0, End = 1;
  };
  std::vector<Span> Spans;
};

class OwnerSearch {
public:
  OwnerSearch(const HeapGraph &Graph, std::span<const HeapBlock> Blocks)
      : Graph(Graph), Blocks(Blocks), States(Graph.BlockCount) {
    Result.Holders.resize(Graph.BlockCount);
    Result.Order.reserve(Graph.BlockCount);
  }

  Ownership run() {
    rateReachable();
    for (NodeId Root = Graph.BlockCount; Root < Graph.Nodes.size(); ++Root)
      offerEdgesOf(Root);
    placeAllRated();
    Result.ReachableCount = Result.Order.size();
    if (Result.ReachableCount < Graph.BlockCount) {
      placeLost();
      placeAllRated();
    }
    markShared();
    return std::move(Result);
  }

private:
  struct State {
    /// The claim that it waits for, or that it was placed by.
    Claim Best : 2 = Claim::Link;
    bool IsRated : 1 = false;
    bool IsPlaced : 1 = false;
    bool IsClosed : 1 = false; ///< No further claim on it counts.
  };
  /// An edge, and where it is from.
  struct Offer {
    NodeId Source;
    uint32_t Index;
  };

  void rate(const Edge &E) {
    State &Target = States[E.Target];
    Target.Best = std::max<Claim>(Target.Best, E.Rank);
    Target.IsRated = true;
  }

  /// A lost block's claims on a reachable one must not count.
  void rateReachable() {
    std::vector<NodeId> Queue;
    Queue.reserve(Graph.Nodes.size());
    for (NodeId Root = Graph.BlockCount; Root < Graph.Nodes.size(); ++Root)
      Queue.push_back(Root);
    for (size_t Next = 0; Next < Queue.size(); ++Next) {
      Graph.prefetchAhead(Queue, Next);
      for (const Edge &E : Graph.edgesOf(Queue[Next])) {
        if (!States[E.Target].IsRated)
          Queue.push_back(E.Target);
        if (E.Target != Queue[Next])
          rate(E);
      }
    }
  }

  void place(NodeId Block, Holder By) {
    States[Block].IsPlaced = true;
    States[Block].Best = By.Rank;
    Result.Holders[Block] = By;
    Result.Order.push_back(Block);
  }

  void accept(Offer O) {
    const Edge &E = Graph.Edges[O.Index];
    const State Target = States[E.Target];
    if (!Target.IsPlaced)
      place(E.Target, {O.Source, E.Route, E.Rank});
    else if (!Target.IsClosed && E.Rank >= std::max(Target.Best, Claim::Word) &&
             !isSameHolder(O.Source, E))
      Rivals.push_back(O);
  }

  /// A `shared_ptr` points to its object twice: itself, and by a control block.
  bool isSameHolder(NodeId Source, const Edge &E) const {
    const Holder &Chosen = Result.Holders[E.Target];
    const auto IsChosen = [&](NodeId From, RouteId Route) {
      return From == Chosen.Source && Route == Chosen.Route;
    };
    return IsChosen(Source, E.Route) ||
           (E.Route == NoSteps && Graph.isBlock(Source) &&
            IsChosen(Result.Holders[Source].Source,
                     Result.Holders[Source].Route));
  }

  void offerEdgesOf(NodeId Source) {
    const auto [Begin, End] = Graph.Nodes[Source];
    for (uint32_t Index = Begin; Index < End; ++Index) {
      const Edge &E = Graph.Edges[Index];
      // Along a list, the queue is too short to look ahead in.
      __builtin_prefetch(&Graph.Nodes[E.Target]);
      if (E.Rank >= States[E.Target].Best)
        accept({Source, Index});
      else if (!States[E.Target].IsPlaced)
        Weaker.push_back({Source, Index});
    }
  }

  void spread() {
    for (; Offered < Result.Order.size(); ++Offered) {
      Graph.prefetchAhead(Result.Order, Offered);
      offerEdgesOf(Result.Order[Offered]);
    }
  }

  std::vector<NodeId> unplaced(bool OnlyRated) const {
    std::vector<NodeId> Found;
    for (NodeId Block = 0; Block < Graph.BlockCount; ++Block)
      if (!States[Block].IsPlaced && (States[Block].IsRated || !OnlyRated))
        Found.push_back(Block);
    return Found;
  }

  Components byBestClaims(std::span<const NodeId> Unplaced) const {
    return findComponents(Graph, Unplaced, [this](const Edge &E) {
      return !States[E.Target].IsPlaced && E.Rank == States[E.Target].Best;
    });
  }

  void placeAllRated() {
    spread();
    if (const std::vector<NodeId> Waiting = unplaced(/*OnlyRated=*/true);
        !Waiting.empty())
      placeByWeakerClaims(byBestClaims(Waiting));
    Weaker = {};
  }

  void placeByWeakerClaims(const Components &Waiting) {
    // The greatest goes first: the furthest upstream, the best, the earliest.
    using Priority = std::tuple<uint32_t, Claim, size_t>;
    std::priority_queue<Priority> Queue;
    for (size_t Queued = 0;; Queue.pop()) {
      for (; Queued < Weaker.size(); ++Queued) {
        const Edge &E = Graph.Edges[Weaker[Queued].Index];
        if (!States[E.Target].IsPlaced)
          Queue.emplace(Waiting.isInSource(E.Target) ? UINT32_MAX
                                                     : Waiting.Of[E.Target],
                        Claim{E.Rank}, ~Queued);
      }
      if (Queue.empty())
        return;
      accept(Weaker[~std::get<size_t>(Queue.top())]);
      spread();
    }
  }

  /// In each set of blocks that nothing else points to, the lost one is that
  /// which the others own least. Keys break ties, so that like sets agree.
  void placeLost() {
    for (State &S : States)
      S.IsClosed = S.IsPlaced;
    const std::vector<NodeId> Rest = unplaced(/*OnlyRated=*/false);
    const auto IsOpen = [&](const Edge &E) {
      return !States[E.Target].IsClosed;
    };
    for (const NodeId Block : Rest)
      for (const Edge &E : Graph.edgesOf(Block))
        if (IsOpen(E) && E.Target != Block)
          rate(E);

    Result.Unreached = findComponents(Graph, Rest, IsOpen);
    const Components Owning = byBestClaims(Rest);
    const auto OrderOf = [&](NodeId Block) {
      return std::tuple(!Owning.isInSource(Block), Claim{States[Block].Best},
                        uint64_t{Blocks[Block].Key});
    };
    std::vector<NodeId> Chosen(Result.Unreached.IsSource.size(), NoNode);
    for (const NodeId Block : Rest)
      if (NodeId &Best = Chosen[Result.Unreached.Of[Block]];
          Result.Unreached.isInSource(Block) &&
          (Best == NoNode || OrderOf(Block) < OrderOf(Best)))
        Best = Block;
    for (const NodeId Block : Chosen)
      if (Block != NoNode) {
        place(Block, {});
        States[Block].IsClosed = true;
        ++Result.LostCount;
      }
  }

  /// For each block, the first of those that lead to it inside one container.
  std::vector<NodeId> firstInContainers() const {
    std::vector<NodeId> First(Graph.BlockCount);
    for (const NodeId Block : Result.Order) {
      const Holder &By = Result.Holders[Block];
      const bool IsInside = Graph.isBlock(By.Source) && By.Route == NoSteps &&
                            By.Rank == Claim::Owner;
      First[Block] = IsInside ? First[By.Source] : Block;
    }
    return First;
  }

  /// A pointer back to a block, from one that it holds, is no second holder.
  /// Nor is a container's second way to its own node.
  void markShared() {
    std::optional<Ancestry> Tree;
    std::vector<NodeId> First;
    for (const auto [Source, Index] : Rivals) {
      const NodeId Target = Graph.Edges[Index].Target;
      Holder &Chosen = Result.Holders[Target];
      if (Chosen.IsShared)
        continue;
      if (const Edge &E = Graph.Edges[Index]; Graph.isBlock(Source) &&
                                              E.Route == NoSteps &&
                                              E.Rank == Claim::Owner) {
        if (First.empty())
          First = firstInContainers();
        const Holder &Own = Result.Holders[First[Target]];
        const Holder &Other = Result.Holders[First[Source]];
        if (Own.Source == Other.Source && Own.Route == Other.Route)
          continue;
      }
      if (Graph.isBlock(Source) && !Tree)
        Tree.emplace(Graph, Result);
      Chosen.IsShared =
          !Graph.isBlock(Source) || !Tree->isAtOrBelow(Source, Target);
    }
  }

  const HeapGraph &Graph;
  std::span<const HeapBlock> Blocks;
  Ownership Result;
  std::vector<State> States;
  size_t Offered = 0; ///< How many in the order have offered their edges.
  std::vector<Offer> Weaker; ///< To blocks that waited for a better one.
  std::vector<Offer> Rivals; ///< As good as the one that placed the block.
};

} // namespace

Ownership chooseOwners(const HeapGraph &Graph,
                       std::span<const HeapBlock> Blocks) {
  return OwnerSearch(Graph, Blocks).run();
}

} // namespace mprof
