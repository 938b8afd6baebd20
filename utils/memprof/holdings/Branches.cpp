//===- Branches.cpp - A tree of owners, cut to what matters ---------------===//

#include "holdings/Branches.h"

#include "llvm/ADT/STLExtras.h"

#include <queue>

namespace mprof {
namespace {

class TreeCutter {
public:
  TreeCutter(const OwnerTree &Tree, OwnerId From, const TreeLimits &Limits)
      : Tree(Tree), KeptChildren(Tree.size()) {
    keepLargest(From, Limits);
    Pending.push_back({From, 0, 0});
  }

  std::vector<Branch> list() {
    std::vector<Branch> Branches;
    while (!Pending.empty()) {
      const Position At = Pending.back();
      Pending.pop_back();
      const std::span Left =
          std::span(Tree[At.Parent].Children).subspan(At.Rank);
      if (Left.empty())
        continue;
      Branch &Next = Branches.emplace_back();
      Next.Level = At.Level;
      // A line that says "1 more" might as well name it.
      if (At.Rank < KeptChildren[At.Parent] || Left.size() == 1) {
        Next.IsLast = Left.size() == 1;
        Pending.push_back({At.Parent, At.Rank + 1, At.Level});
        fill(Next, Left.front());
      } else {
        Next.IsLast = Next.HidesOwners = true;
        Next.RestCount = Left.size();
        addAllBelow(Next, Left);
        Next.Total = Next.Own;
      }
    }
    return Branches;
  }

private:
  /// One of an owner's children.
  struct Position {
    OwnerId Parent;
    size_t Rank, Level;
  };

  OwnerId ownerAt(const Position &At) const {
    return Tree[At.Parent].Children[At.Rank];
  }

  bool onlyLeadsOn(OwnerId Id) const {
    return Tree[Id].Children.size() == 1 && Tree[Id].Types.empty();
  }

  void keepLargest(OwnerId From, const TreeLimits &Limits) {
    const auto IsSmaller = [&](const Position &A, const Position &B) {
      return std::tuple(Tree[ownerAt(A)].Total.Bytes, B.Level, ownerAt(B)) <
             std::tuple(Tree[ownerAt(B)].Total.Bytes, A.Level, ownerAt(A));
    };
    std::priority_queue<Position, std::vector<Position>, decltype(IsSmaller)>
        Queue(IsSmaller);
    const auto Offer = [&](const Position &At) {
      if (At.Rank < Tree[At.Parent].Children.size() &&
          (Limits.Levels == 0 || At.Level < Limits.Levels) &&
          Tree[ownerAt(At)].Total.Bytes >= Limits.MinBytes)
        Queue.push(At);
    };
    Offer({From, 0, 0});
    for (size_t Left = Limits.Branches == 0 ? SIZE_MAX : Limits.Branches;
         Left != 0 && !Queue.empty(); --Left) {
      const Position At = Queue.top();
      Queue.pop();
      ++KeptChildren[At.Parent];
      OwnerId End = ownerAt(At);
      while (onlyLeadsOn(End))
        End = Tree[End].Children.front();
      Offer({At.Parent, At.Rank + 1, At.Level});
      Offer({End, 0, At.Level + 1});
    }
  }

  void fill(Branch &Into, OwnerId Id) {
    for (; onlyLeadsOn(Id); Id = Tree[Id].Children.front())
      Into.Steps.push_back(Tree[Id].Step);
    const Owner &End = Tree[Id];
    Into.Steps.push_back(End.Step);
    Into.Total = End.Total;
    if (KeptChildren[Id] == 0) {
      Into.HidesOwners = !End.Children.empty();
      addAllBelow(Into, {&Id, 1});
      return;
    }
    Into.Own = End.Own;
    Into.Types = End.Types;
    Pending.push_back({Id, 0, Into.Level + 1});
  }

  void addAllBelow(Branch &Into, std::span<const OwnerId> Ids) const {
    for (std::vector Left(Ids.begin(), Ids.end()); !Left.empty();) {
      const Owner &Next = Tree[Left.back()];
      Left.pop_back();
      Into.Own += Next.Own;
      llvm::append_range(Into.Types, Next.Types);
      llvm::append_range(Left, Next.Children);
    }
    sumByType(Into.Types);
  }

  const OwnerTree &Tree;
  std::vector<uint32_t> KeptChildren; ///< For each owner. They are its first.
  std::vector<Position> Pending;
};

} // namespace

std::vector<Branch> cutTree(const OwnerTree &Tree, OwnerId From,
                            const TreeLimits &Limits) {
  return TreeCutter(Tree, From, Limits).list();
}

} // namespace mprof
