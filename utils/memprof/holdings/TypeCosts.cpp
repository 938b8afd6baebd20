//===- TypeCosts.cpp - What a type costs with all that it owns ------------===//

#include "holdings/TypeCosts.h"

#include <algorithm>

namespace mprof {
namespace {

constexpr std::string_view ItselfStep = "(itself)";
/// For what it owns on no step, as a map's node does its key's characters.
constexpr std::string_view NoMemberStep = "(no member)";

class CostFinder {
public:
  explicit CostFinder(const Selection &S) : S(S), P(S.profile()) {}

  void add(const Scan &In) {
    std::vector<OwnerId> OwnerOf(In.Places.size(), TopOwner);
    for (const Holding &H : In.Holdings)
      if (const TypeId Type = chosenTypeOf(H); Type != UnknownType)
        OwnerOf[H.Place] = addObjects(Type, H);
    for (PlaceId Id = 1; Id < In.Places.size(); ++Id)
      if (const OwnerId Above = OwnerOf[In.Places[Id].Parent];
          OwnerOf[Id] == TopOwner && Above != TopOwner)
        OwnerOf[Id] = Tree.childOf(Above, In.Places[Id].Step);

    for (const Holding &H : In.Holdings) {
      OwnerId Id = OwnerOf[H.Place];
      if (Id == TopOwner || chosenTypeOf(H) != UnknownType)
        continue;
      if (Tree[Id].Parent == TopOwner)
        Id = Tree.childOf(Id, NoMemberStep);
      Tree.add(Id, S.typeOf(keyOf(H)), H);
    }
  }

  TypeCosts finish() {
    Tree.finish();
    std::vector<TypeCost> Types;
    for (const OwnerId Root : Tree.top().Children)
      Types.push_back(Costs[Root]);
    return {std::move(Tree), std::move(Types)};
  }

private:
  TypeId chosenTypeOf(const Holding &H) const {
    const TypeId Inside = P.Types[H.Type].Holds;
    if (Inside != UnknownType && S.includesType(Inside))
      return Inside;
    return S.includesType(H.Type) ? H.Type : UnknownType;
  }

  OwnerId addObjects(TypeId Type, const Holding &H) {
    const OwnerId Root = Tree.childOf(TopOwner, P.Types[Type].Name);
    Tree.add(Tree.childOf(Root, ItselfStep), S.typeOf(keyOf(H)), H);

    const uint64_t Size = P.Types[H.Type].Size;
    const uint64_t Spare = Size == 0 ? 0 : H.UnusedBytes / Size;
    TypeCost &Cost =
        Costs.try_emplace(Root, TypeCost{Type, 0, Root}).first->second;
    Cost.Objects =
        saturatingAdd(Cost.Objects, H.Objects - std::min(Spare, H.Objects));
    return Root;
  }

  const Selection &S;
  const Profile &P;
  OwnerTree Tree;
  llvm::DenseMap<OwnerId, TypeCost> Costs;
};

} // namespace

TypeCosts findTypeCosts(const HoldingSelection &Chosen) {
  CostFinder Finder(Chosen.selection());
  for (const Scan *In : Chosen.scans())
    Finder.add(*In);
  return Finder.finish();
}

} // namespace mprof
