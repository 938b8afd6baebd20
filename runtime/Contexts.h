//===- Contexts.h - From the shadow stack to a calling context --*- C++ -*-===//
//
// A context is a folded stack, and what its frames say about types. Contexts
// are joined by edges, one for each site that was called in a context. An
// allocation follows one edge for each slot that changed since the last, and
// takes the lock only for an edge that is new.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_CONTEXTS_H
#define MEMPROF_RUNTIME_CONTEXTS_H

#include "ShadowStack.h"
#include "Stacks.h"
#include "TypeResolution.h"

namespace mprof::rt {

struct Context {
  const rt::Stack *Stack;
  const rt::Typing *Typing;
  /// What the innermost frame calls, if that may leave no frame of its own.
  const Name *Callee;
  /// `Stack` and `Callee`: the stack of a block that the callee makes.
  const rt::Stack *StackInCallee = nullptr;
  ContextId Id = NoContext;

  uint64_t hash() const { return hashOf(Stack, Typing, Callee); }
  bool operator==(const Context &Other) const {
    return Stack == Other.Stack && Typing == Other.Typing &&
           Callee == Other.Callee;
  }
};

/// `From` is written last. It is NoContext in an empty edge.
struct Edge {
  Slot Site;
  ContextId From, To;
};

/// Open addressing. A table that was outgrown stays valid for its readers.
struct alignas(sizeof(Edge)) EdgeTable {
  size_t Mask;

  Edge *edges() { return reinterpret_cast<Edge *>(this + 1); }

  MEMPROF_INLINE static size_t hash(ContextId From, Slot Site) {
    return (Site * 0x9e3779b97f4a7c15 >> 32) + size_t{From} * 9;
  }

  MEMPROF_INLINE ContextId follow(ContextId From, Slot Site) {
    for (size_t I = hash(From, Site);; ++I) {
      const Edge &At = edges()[I & Mask];
      const ContextId Found = loadAcquire(At.From);
      if (Found == From && At.Site == Site) [[likely]]
        return At.To;
      if (Found == NoContext)
        return NoContext;
    }
  }
};

MEMPROF_LOCAL inline EdgeTable *Edges;

/// Returns false when memory has run out.
bool startContexts();

/// The context of the slots below `Top`, if it takes no new edge and no other
/// chunk; else NoContext.
MEMPROF_INLINE ContextId knownContextBelow(Slot *Top) {
  Slot *At = Top - 1;
  if (isTag(*At))
    return contextIn(*At);
  do
    --At;
  while (!isTag(*At));
  ContextId Id = contextIn(*At);
  EdgeTable &Table = *loadAcquire(Edges);
  for (++At; At != Top; ++At) {
    Id = Table.follow(Id, *At);
    if (Id == NoContext) [[unlikely]]
      return NoContext;
    *At = tagOf(Id);
  }
  return Id;
}

/// The slots that are frames of a block made at `Site` end here.
MEMPROF_INLINE Slot *topOutside(SiteArgument Site) {
  return __mprof_top - Site.callerHoldsSlot();
}

/// The rest never fail, and run inside a BusyScope.
ContextId contextBelow(Slot *Top);
const Context &contextAt(ContextId Outer, Slot Site);

/// Drops what is known by address about a module that is going away.
void forgetSitesIn(uintptr_t Start, uintptr_t End);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_CONTEXTS_H
