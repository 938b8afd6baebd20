//===- TypeCosts.h - What a type costs with all that it owns ----*- C++ -*-===//
//
// Each block counts for the nearest object of a chosen type on its path, so
// nested objects are not counted twice. A container's node and the block of a
// `make_shared` count as the object that they hold.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_HOLDINGS_TYPECOSTS_H
#define MEMPROF_TOOL_HOLDINGS_TYPECOSTS_H

#include "holdings/OwnerTree.h"

namespace mprof {

struct TypeCost {
  TypeId Type = UnknownType;
  uint64_t Objects = 0; ///< Not those in a vector's unused capacity.
  /// Its children are the objects' own blocks, and then their members.
  OwnerId Root = TopOwner;
};

struct TypeCosts {
  OwnerTree Tree;
  std::vector<TypeCost> Types; ///< Most bytes first.
};

/// Of the types that the selection's filter names. Its other filters do not
/// apply, since a scan does not say which object of a place owns what.
TypeCosts findTypeCosts(const HoldingSelection &Chosen);

} // namespace mprof

#endif // MEMPROF_TOOL_HOLDINGS_TYPECOSTS_H
