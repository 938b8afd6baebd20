//===- Branches.h - A tree of owners, cut to what matters -------*- C++ -*-===//

#ifndef MEMPROF_TOOL_HOLDINGS_BRANCHES_H
#define MEMPROF_TOOL_HOLDINGS_BRANCHES_H

#include "holdings/OwnerTree.h"

namespace mprof {

/// Zero is no limit.
struct TreeLimits {
  size_t Branches = 0; ///< The largest are kept. Sums of the rest come on top.
  size_t Levels = 0;
  uint64_t MinBytes = 0;
};

/// An owner, or the sum of those among its siblings that were cut.
struct Branch {
  size_t Level = 0;
  bool IsLast = false; ///< Among its siblings.
  /// An owner that has nothing but one child shares a branch with it. A sum has
  /// no steps.
  std::vector<std::string_view> Steps = {};
  size_t RestCount = 0; ///< The owners in a sum.
  bool HidesOwners = false;

  HeldAmount Total = {};
  /// What no branch below has, so that these add up to the whole tree.
  HeldAmount Own = {};
  std::vector<HeldType> Types = {}; ///< Of `Own`, most bytes first.
};

/// What is below `From`, each branch before its children, the largest first.
std::vector<Branch> cutTree(const OwnerTree &Tree, OwnerId From,
                            const TreeLimits &Limits);

} // namespace mprof

#endif // MEMPROF_TOOL_HOLDINGS_BRANCHES_H
