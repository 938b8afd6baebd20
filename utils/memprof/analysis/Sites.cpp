//===- Sites.cpp - The line that asked for a block ------------------------===//

#include "analysis/Sites.h"

#include <algorithm>
#include <array>

namespace mprof {
namespace {

/// One line may well hold two allocations of its own: `new A(new B)`.
constexpr size_t MinTypesOfWrapper = 3;
constexpr int MaxWrapperDepth = 6;

/// What the blocks that come through one line have shown so far.
class Evidence {
public:
  void add(TypeId Type, StackId Caller) {
    HasManyCallers |= TypeCount != 0 && Caller != LastCaller;
    LastCaller = Caller;
    if (TypeCount < Types.size() &&
        std::count(Types.begin(), Types.begin() + TypeCount, Type) == 0)
      Types[TypeCount++] = Type;
  }

  bool showsWrapper() const {
    return TypeCount == Types.size() && HasManyCallers;
  }

private:
  std::array<TypeId, MinTypesOfWrapper> Types = {};
  uint8_t TypeCount = 0;
  bool HasManyCallers = false;
  StackId LastCaller = EmptyStack;
};

} // namespace

std::vector<LocationId> findSites(const Profile &P, const StackTree &Folded) {
  std::vector<LocationId> Sites;
  Sites.reserve(P.Stacks.size());
  for (const StackId Node : Folded.NodeOf)
    Sites.push_back(Folded.Nodes[Node].Location);

  struct Walk {
    StackId Stack;
    TypeId Type;
    StackId Caller; ///< The folded node just outside the stack's site so far.
  };
  // A call into a library may yield many types without being a wrapper.
  std::vector<Walk> Walks;
  for (const Record &R : P.Records)
    if (P.Stacks[R.Stack].Location == Sites[R.Stack])
      Walks.push_back(
          {R.Stack, R.Type, Folded.Nodes[Folded.NodeOf[R.Stack]].Caller});

  std::vector<Evidence> Lines(P.Locations.size());
  for (int Depth = 0; Depth < MaxWrapperDepth; ++Depth) {
    for (const Walk &W : Walks)
      Lines[Sites[W.Stack]].add(W.Type, W.Caller);
    std::erase_if(Walks, [&](const Walk &W) {
      return W.Caller == EmptyStack || !Lines[Sites[W.Stack]].showsWrapper();
    });
    for (Walk &W : Walks) {
      Sites[W.Stack] = Folded.Nodes[W.Caller].Location;
      W.Caller = Folded.Nodes[W.Caller].Caller;
    }
  }
  return Sites;
}

} // namespace mprof
