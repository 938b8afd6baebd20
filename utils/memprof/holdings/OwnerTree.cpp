//===- OwnerTree.cpp - Holdings summed by their path ----------------------===//

#include "holdings/OwnerTree.h"

#include <algorithm>

namespace mprof {

void sumByType(std::vector<HeldType> &Types) {
  std::ranges::sort(Types, {}, &HeldType::Type);
  std::vector<HeldType> Sums;
  for (const HeldType &Each : Types)
    if (!Sums.empty() && Sums.back().Type == Each.Type)
      Sums.back().Sum += Each.Sum;
    else
      Sums.push_back(Each);
  std::ranges::stable_sort(Sums, std::greater(),
                           [](const HeldType &T) { return T.Sum.Bytes; });
  Types = std::move(Sums);
}

OwnerTree::OwnerTree(const HoldingSelection &Chosen) {
  for (const Scan *In : Chosen.scans()) {
    std::vector<OwnerId> OwnerOf(In->Places.size(), TopOwner);
    for (PlaceId Id = 1; Id < In->Places.size(); ++Id)
      OwnerOf[Id] =
          childOf(OwnerOf[In->Places[Id].Parent], In->Places[Id].Step);
    addHoldings(Chosen, *In, OwnerOf);
  }
  finish();
}

std::vector<std::string_view> OwnerTree::pathOf(OwnerId Id) const {
  std::vector<std::string_view> Path;
  for (; Id != TopOwner; Id = Nodes[Id].Parent)
    Path.push_back(Nodes[Id].Step);
  std::ranges::reverse(Path);
  return Path;
}

OwnerId OwnerTree::childOf(OwnerId Parent, std::string_view Step) {
  if (Step.empty())
    return Parent;
  const auto [Known, IsNew] = Index.try_emplace({Parent, Step}, Nodes.size());
  if (IsNew)
    Nodes.push_back({Step, Parent, {}, {}});
  return Known->second;
}

void OwnerTree::add(OwnerId Id, TypeId Type, const Holding &H) {
  Owner &Node = Nodes[Id];
  Node.Own += H;
  if (Node.Types.empty() || Node.Types.back().Type != Type)
    Node.Types.push_back({Type, {}});
  Node.Types.back().Sum += H;
}

void OwnerTree::addHoldings(const HoldingSelection &Chosen, const Scan &In,
                            const std::vector<OwnerId> &OwnerOf) {
  for (const Holding &H : In.Holdings)
    if (Chosen.includes(H))
      add(OwnerOf[H.Place], Chosen.selection().typeOf(keyOf(H)), H);
}

void OwnerTree::finish() {
  Index.shrink_and_clear();
  for (OwnerId Id = Nodes.size(); Id-- > 0;) {
    Owner &Node = Nodes[Id];
    Node.Total += Node.Own;
    sumByType(Node.Types);
    std::ranges::sort(Node.Children, {}, [&](OwnerId Child) {
      return std::pair(~Nodes[Child].Total.Bytes, Nodes[Child].Step);
    });
    if (Id != TopOwner && (Node.Total.Calls != 0 || Node.Total.Bytes != 0)) {
      Nodes[Node.Parent].Total += Node.Total;
      Nodes[Node.Parent].Children.push_back(Id);
    }
  }
}

} // namespace mprof
