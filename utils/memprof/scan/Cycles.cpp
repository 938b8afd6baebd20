//===- Cycles.cpp - The members that close lost cycles --------------------===//

#include "scan/Cycles.h"

#include "llvm/ADT/SetVector.h"

#include <map>

namespace mprof {

/// The routes of the shortest way from a block back to it, by claims that are
/// at least `Weakest`. The last comes first.
static std::vector<RouteId> shortestRound(const HeapGraph &Graph,
                                          const Components &Sets, NodeId Start,
                                          Claim Weakest) {
  llvm::SmallDenseMap<NodeId, std::pair<NodeId, RouteId>> CameBy;
  llvm::SmallVector<NodeId> Queue = {Start};
  for (size_t Next = 0; Next < Queue.size() && !CameBy.count(Start); ++Next)
    for (const Edge &E : Graph.edgesOf(Queue[Next]))
      if (E.Rank >= Weakest && Sets.Of[E.Target] == Sets.Of[Start] &&
          CameBy.try_emplace(E.Target, Queue[Next], RouteId{E.Route}).second)
        Queue.push_back(E.Target);

  std::vector<RouteId> Round;
  if (CameBy.count(Start))
    for (NodeId At = Start; Round.empty() || At != Start; At = CameBy[At].first)
      Round.push_back(CameBy[At].second);
  return Round;
}

/// Each member once, so that a ring of any length is `Node::next`.
static std::vector<std::string>
membersClosing(const HeapGraph &Graph, const Components &Sets, NodeId Lost) {
  for (const Claim Weakest : {Claim::Owner, Claim::Pointer, Claim::Word}) {
    const std::vector<RouteId> Round =
        shortestRound(Graph, Sets, Lost, Weakest);
    llvm::SetVector<llvm::StringRef> Members;
    for (const RouteId Route : llvm::reverse(Round))
      for (const std::string_view Step : Graph.AllRoutes.stepsOf(Route))
        Members.insert(Step);
    if (!Members.empty())
      return {Members.begin(), Members.end()};
  }
  return {};
}

std::vector<Cycle> findCycles(const HeapGraph &Graph, const Ownership &Owners,
                              std::span<const HeapBlock> Blocks,
                              std::span<const PlaceId> PlaceOf) {
  if (Owners.LostCount == 0)
    return {};
  constexpr uint32_t NoCycle = UINT32_MAX;
  std::vector<Cycle> Cycles;
  std::map<std::pair<PlaceId, std::vector<std::string>>, uint32_t> Ids;
  std::vector<uint32_t> CycleOf(Blocks.size(), NoCycle);
  for (const NodeId Block : Owners.lost()) {
    std::vector<std::string> Members =
        membersClosing(Graph, Owners.Unreached, Block);
    if (Members.empty())
      continue;
    const auto [Found, IsNew] =
        Ids.try_emplace({PlaceOf[Block], Members}, Cycles.size());
    if (IsNew)
      Cycles.push_back(
          {.Members = std::move(Members), .Place = PlaceOf[Block]});
    CycleOf[Block] = Found->second;
    ++Cycles[Found->second].Count;
    Cycles[Found->second].Bytes += Blocks[Block].Size;
  }
  for (const NodeId Block : Owners.indirect()) {
    CycleOf[Block] = CycleOf[Owners.Holders[Block].Source];
    if (CycleOf[Block] != NoCycle)
      Cycles[CycleOf[Block]].Bytes += Blocks[Block].Size;
  }
  return Cycles;
}

} // namespace mprof
