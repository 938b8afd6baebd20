//===- OwnerDigest.cpp - A tree of owners cut down to fit a page ----------===//

#include "html/OwnerDigest.h"

#include "holdings/Branches.h"
#include "text/Names.h"
#include "text/Units.h"

#include "llvm/ADT/MapVector.h"

namespace mprof {
namespace {

/// Of a run of steps that only lead on, so many are kept at each end.
constexpr size_t KeptEndSteps = 16;

/// Returns the node that has the branch's own blocks, and is above its
/// children.
uint32_t addBranch(OwnerDigest &Into, uint32_t Node, const Branch &B) {
  const auto Descend = [&](std::string Name, bool IsCut) {
    Into.Nodes.push_back({Node, std::move(Name), IsCut});
    Node = Into.Nodes.size() - 1;
  };
  const size_t Count = B.Steps.size();
  for (size_t At = 0; At < Count; ++At) {
    if (At == KeptEndSteps && Count > 2 * KeptEndSteps + 1) {
      Descend('(' + formatCount(Count - 2 * KeptEndSteps) + " steps)", true);
      At = Count - KeptEndSteps;
    }
    Descend(readableName(B.Steps[At]), false);
  }
  if (B.RestCount != 0)
    Descend('(' + formatCount(B.RestCount) + " smaller owners)", true);
  else if (B.HidesOwners)
    Descend("(with smaller owners)", true);
  return Node;
}

OwnerDigest digestOfBranches(const std::vector<Branch> &Branches,
                             const Digest &Rows) {
  OwnerDigest Result;
  std::vector<uint32_t> Above = {0};
  for (const Branch &B : Branches) {
    Above.resize(B.Level + 1);
    Above.push_back(addBranch(Result, Above.back(), B));
    llvm::MapVector<uint32_t, HeldAmount> Sums;
    for (const HeldType &Each : B.Types)
      Sums[Rows.HeapRowOf[Each.Type]] += Each.Sum;
    for (const auto &[Row, Sum] : Sums)
      Result.Samples.push_back({Above.back(), Row, Sum});
  }
  return Result;
}

} // namespace

OwnerDigest digestOf(const OwnerTree &Tree, const Digest &Rows, size_t Limit) {
  for (size_t Branches = std::max<size_t>(Limit / 2, 1);; Branches /= 2) {
    OwnerDigest Result =
        digestOfBranches(cutTree(Tree, TopOwner, {.Branches = Branches}), Rows);
    if (Result.Nodes.size() + Result.Samples.size() <= Limit || Branches == 1)
      return Result;
  }
}

} // namespace mprof
