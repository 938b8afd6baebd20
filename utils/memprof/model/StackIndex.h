//===- StackIndex.h - Keeps a tree of stacks free of duplicates -*- C++ -*-===//

#ifndef MEMPROF_TOOL_MODEL_STACKINDEX_H
#define MEMPROF_TOOL_MODEL_STACKINDEX_H

#include "model/Profile.h"

#include "llvm/ADT/DenseMap.h"

namespace mprof {

class StackIndex {
public:
  /// The id of an equal node of `Nodes`, or else of `Node` once it is added.
  /// `Nodes` starts with only its root, and grows only through here.
  StackId add(std::vector<StackNode> &Nodes, StackNode Node) {
    const auto New = static_cast<StackId>(Nodes.size());
    StackId &First = FirstCallee[Node.Caller];
    if (First == EmptyStack)
      First = New;
    else if (Nodes[First].Location == Node.Location)
      return First;
    else if (const auto [Known, IsNew] =
                 OtherCallees.try_emplace({Node.Caller, Node.Location}, New);
             !IsNew)
      return Known->second;
    FirstCallee.push_back(EmptyStack);
    Nodes.push_back(Node);
    return New;
  }

private:
  /// Most frames have one callee, and so need no hashing.
  std::vector<StackId> FirstCallee = {EmptyStack};
  llvm::DenseMap<std::pair<StackId, LocationId>, StackId> OtherCallees;
};

} // namespace mprof

#endif // MEMPROF_TOOL_MODEL_STACKINDEX_H
