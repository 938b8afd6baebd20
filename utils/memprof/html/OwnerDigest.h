//===- OwnerDigest.h - A tree of owners cut down to fit a page --*- C++ -*-===//
//
// As in a Digest, what does not fit is summed, so each row keeps its totals.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_HTML_OWNERDIGEST_H
#define MEMPROF_TOOL_HTML_OWNERDIGEST_H

#include "holdings/OwnerTree.h"
#include "html/Digest.h"

namespace mprof {

struct OwnerDigest {
  /// The first is the top. A parent comes before its children.
  struct Node {
    uint32_t Parent = 0;
    std::string Name;
    bool IsCut = false; ///< Stands for owners that were left out.
  };

  /// One row's blocks at one node.
  struct Sample {
    uint32_t Node = 0, Row = 0;
    HeldAmount Sum;
  };

  std::vector<Node> Nodes = {Node()};
  std::vector<Sample> Samples;
};

/// Keeps the largest owners, so that nodes and samples together are at most
/// `Limit`, or else as few as they can be.
OwnerDigest digestOf(const OwnerTree &Tree, const Digest &Rows, size_t Limit);

} // namespace mprof

#endif // MEMPROF_TOOL_HTML_OWNERDIGEST_H
