//===- OwnerTree.h - Holdings summed by their path --------------*- C++ -*-===//
//
// One node for each distinct path, whatever the scan or the type. An empty step
// is none, so the strings in a list's nodes are where the nodes are.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_HOLDINGS_OWNERTREE_H
#define MEMPROF_TOOL_HOLDINGS_OWNERTREE_H

#include "holdings/HoldingSelection.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"

namespace mprof {

using OwnerId = uint32_t;
/// It has no step. Its children are the roots.
inline constexpr OwnerId TopOwner = 0;

struct HeldType {
  TypeId Type = UnknownType;
  HeldAmount Sum;
};

/// Sums the entries of each type, and puts the most bytes first.
void sumByType(std::vector<HeldType> &Types);

struct Owner {
  std::string_view Step;              ///< A view into the profile.
  OwnerId Parent = TopOwner;          ///< A lower id.
  HeldAmount Own;                     ///< The blocks that have just this path.
  HeldAmount Total;                   ///< With all below.
  std::vector<HeldType> Types = {};   ///< Of `Own`, most bytes first.
  std::vector<OwnerId> Children = {}; ///< Most bytes first. None is empty.
};

/// A chain may be as long as a file likes, so walk it without recursion.
class OwnerTree {
public:
  /// An empty one, for `childOf`, `add` and then `finish`.
  OwnerTree() = default;
  /// Of the selection's holdings, with types as Selection::typeOf gives them.
  explicit OwnerTree(const HoldingSelection &Chosen);

  const Owner &operator[](OwnerId Id) const { return Nodes[Id]; }
  const Owner &top() const { return Nodes[TopOwner]; }
  /// Ids are below this. Some may be empty, and so nobody's child.
  size_t size() const { return Nodes.size(); }
  /// The root first.
  std::vector<std::string_view> pathOf(OwnerId Id) const;

  /// Adds it if need be. With an empty step, it is `Parent` itself.
  OwnerId childOf(OwnerId Parent, std::string_view Step);
  void add(OwnerId Id, TypeId Type, const Holding &H);
  /// Adds what is chosen of one scan, given an owner for each of its places.
  void addHoldings(const HoldingSelection &Chosen, const Scan &In,
                   const std::vector<OwnerId> &OwnerOf);
  /// Works out the totals and the children.
  void finish();

private:
  std::vector<Owner> Nodes = {Owner()};
  llvm::DenseMap<std::pair<OwnerId, llvm::StringRef>, OwnerId> Index;
};

} // namespace mprof

#endif // MEMPROF_TOOL_HOLDINGS_OWNERTREE_H
