//===- Contexts.cpp - From the shadow stack to a calling context ----------===//

#include "Contexts.h"

#include "IndexTable.h"
#include "Lock.h"
#include "Warnings.h"

namespace mprof::rt {
namespace {

/// The `From` of an edge that was removed. A search goes on past it.
constexpr ContextId Removed = ~ContextId{0};

/// Saves hashing a function's name for each new context that it appears in.
struct DescribedFunction {
  const abi::Function *Descriptor;
  const Function *Interned = nullptr;

  uint64_t hash() const { return hashOf(Descriptor); }
  bool operator==(const DescribedFunction &Other) const {
    return Descriptor == Other.Descriptor;
  }
};

InternTable<DescribedFunction> DescribedFunctions;
InternTable<Context> Contexts;
IndexTable<const Context> ContextsById;
size_t EdgeCount;

const Function *functionOf(const abi::Frame &Frame) {
  const abi::Function *In = Frame.In.get();
  DescribedFunction *Known = DescribedFunctions.intern({In});
  if (Known && !Known->Interned)
    Known->Interned =
        internFunction(internName(In->Name.get()), internName(In->File.get()));
  return Known ? Known->Interned : nullptr;
}

const Context *internContext(const Context &Wanted) {
  Context *Found = Contexts.intern(Wanted);
  if (Found && Found->Id == NoContext) {
    Found->StackInCallee =
        Found->Callee
            ? pushFrame(Found->Stack, internFunction(Found->Callee, nullptr), 0)
            : Found->Stack;
    Found->Id = ContextsById.add(Found);
  }
  return Found && Found->Id != NoContext ? Found : nullptr;
}

/// The frame `Steps` callers out from `Frame`, or the outermost.
const abi::Frame &callerOf(const abi::Frame &Frame, size_t &Steps) {
  const abi::Frame *At = &Frame;
  size_t Taken = 0;
  for (; Taken < Steps && At->Caller.get(); ++Taken)
    At = At->Caller.get();
  Steps = Taken;
  return *At;
}

const Context *enterSite(const Context &Outer, const abi::Site &Site) {
  Context Inner = {Outer.Stack, Outer.Typing, internName(Site.Callee.get())};
  size_t Inlined = SIZE_MAX;
  const Function *Entered = functionOf(callerOf(Site.Innermost, Inlined));
  if (Outer.Callee && Entered && Entered->Name != Outer.Callee) {
    Inner.Stack = Outer.StackInCallee;
    Inner.Typing = enterUnseenFrames(Inner.Typing);
  }
  do {
    const abi::Frame &Frame = callerOf(Site.Innermost, Inlined);
    if (!(Frame.Line & abi::HiddenFrame))
      Inner.Stack = pushFrame(Inner.Stack, functionOf(Frame), Frame.Line);
    Inner.Typing = enterCall(Inner.Typing, Frame.Hint.get());
  } while (Inlined-- > 0);
  return internContext(Inner);
}

void placeEdge(EdgeTable &Table, const Edge &Added) {
  for (size_t I = EdgeTable::hash(Added.From, Added.Site);; ++I) {
    Edge &At = Table.edges()[I & Table.Mask];
    if (At.From != NoContext && At.From != Removed)
      continue;
    EdgeCount += At.From == NoContext;
    At.Site = Added.Site;
    At.To = Added.To;
    storeRelease(At.From, Added.From);
    return;
  }
}

bool growEdges() {
  const size_t Capacity = Edges ? 2 * (Edges->Mask + 1) : 512;
  auto *Larger = static_cast<EdgeTable *>(allocateForever(
      sizeof(EdgeTable) + Capacity * sizeof(Edge), alignof(EdgeTable)));
  if (!Larger)
    return false;
  Larger->Mask = Capacity - 1;
  EdgeCount = 0;
  for (size_t I = 0; Edges && I <= Edges->Mask; ++I)
    if (const Edge &E = Edges->edges()[I];
        E.From != NoContext && E.From != Removed)
      placeEdge(*Larger, E);
  storeRelease(Edges, Larger);
  return true;
}

MEMPROF_COLD ContextId addEdge(ContextId From, Slot Site) {
  const RuntimeLock Locked;
  if (const ContextId Known = Edges->follow(From, Site))
    return Known;
  const Context *To = enterSite(*ContextsById.find(From),
                                *reinterpret_cast<const abi::Site *>(Site));
  // A table that is two thirds empty seldom needs a second probe.
  if (!To || (3 * EdgeCount > Edges->Mask && !growEdges())) {
    warnOfNoMemory();
    return RootContext;
  }
  placeEdge(*Edges, {Site, From, To->Id});
  return To->Id;
}

ContextId follow(ContextId From, Slot Site) {
  // A signal handler can see a slot that was never written; and two fibers that
  // share a stack by mistake can tag each other's.
  if (!Site || isTag(Site))
    return From;
  const ContextId Known = loadAcquire(Edges)->follow(From, Site);
  return Known ? Known : addEdge(From, Site);
}

} // namespace

bool startContexts() {
  return Edges || (internContext({nullptr, nullptr, nullptr}) && growEdges());
}

ContextId contextBelow(Slot *Top) {
  if (!hasShadowStack(Top))
    return RootContext;
  Chunk *In = chunkBelow(Top);
  Slot *At = Top - 1;
  while (!isTag(*At) || contextIn(*At) == NoContext) {
    if (At == &In->Floor) {
      In = In->Outer;
      At = In->end();
    }
    --At;
  }
  ContextId Id = contextIn(*At);
  while (++At != Top) {
    if (At == In->end()) {
      In = In->Inner;
      At = &In->Floor;
      continue;
    }
    Id = follow(Id, *At);
    *At = tagOf(Id);
  }
  return Id;
}

const Context &contextAt(ContextId Outer, Slot Site) {
  return *ContextsById.find(follow(Outer, Site));
}

void forgetSitesIn(uintptr_t Start, uintptr_t End) {
  const RuntimeLock Locked;
  for (size_t I = 0; Edges && I <= Edges->Mask; ++I)
    if (Edge &E = Edges->edges()[I]; E.Site >= Start && E.Site < End)
      storeRelease(E.From, Removed);
  DescribedFunctions.forEach([Start, End](DescribedFunction &Known) {
    const auto Address = reinterpret_cast<uintptr_t>(Known.Descriptor);
    if (Address >= Start && Address < End)
      Known.Interned = nullptr;
  });
}

} // namespace mprof::rt
