//===- Contexts.cpp - From the shadow stack to a calling context ----------===//

#include "stack/Contexts.h"

#include "support/Lock.h"
#include "support/Warnings.h"
#include "tables/IndexTable.h"

namespace mprof::rt {
namespace {

/// The `From` of an edge that was removed. A search goes on past it.
constexpr ContextId Removed = 2;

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
IndexTable<const Context> ContextsByNumber;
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
    Found->Id = idOfContext(ContextsByNumber.add(Found));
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

bool isTypedTailCall(const abi::Site &Site) {
  return Site.Innermost.Line & abi::TypedTailCall;
}

const Context *enterSite(const Context &Outer, const abi::Site &Site) {
  Context Inner = {Outer.Stack, Outer.Typing, internName(Site.Callee.get()),
                   isTypedTailCall(Site)};
  size_t Inlined = SIZE_MAX;
  const Function *Entered = functionOf(callerOf(Site.Innermost, Inlined));
  if (Outer.Callee && Entered && Entered->Name != Outer.Callee) {
    Inner.Stack = Outer.StackInCallee;
    Inner.Typing = enterUnseenFrames(Inner.Typing);
  }
  do {
    const abi::Frame &Frame = callerOf(Site.Innermost, Inlined);
    if (!(Frame.Line & abi::HiddenFrame))
      Inner.Stack =
          pushFrame(Inner.Stack, functionOf(Frame), Frame.Line & abi::LineBits);
    Inner.Typing = enterCall(Inner.Typing, Frame.Hint.get());
  } while (Inlined-- > 0);
  return internContext(Inner);
}

bool isInUse(const Edge &E) { return E.From && E.From != Removed; }

void placeEdge(EdgeTable &Table, const Edge &Added) {
  size_t Offset = EdgeTable::hash(Added.From, Added.Site);
  while (isInUse(Table.at(Offset)))
    Offset += sizeof(Edge);
  Edge &Free = Table.at(Offset);
  EdgeCount += !Free.From;
  Free.Site = Added.Site;
  Free.To = Added.To;
  storeRelease(Free.From, Added.From);
}

bool growEdges() {
  const size_t Bytes = Edges ? 2 * Edges->edges().size_bytes() : 16384;
  auto *Larger = static_cast<EdgeTable *>(
      allocateForever(sizeof(EdgeTable) + Bytes, alignof(EdgeTable)));
  if (!Larger)
    return false;
  Larger->OffsetMask = Bytes - sizeof(Edge);
  EdgeCount = 0;
  if (Edges)
    for (const Edge &E : Edges->edges())
      if (isInUse(E))
        placeEdge(*Larger, E);
  storeRelease(Edges, Larger);
  return true;
}

const Context &contextOf(ContextId Id) {
  return *ContextsByNumber.find(numberOfContext(Id));
}

MEMPROF_COLD ContextId addEdge(ContextId From, Slot Site) {
  const RuntimeLock Locked;
  if (const Edge *Known = Edges->find(From, Site))
    return Known->To;
  const Context *To =
      enterSite(contextOf(From), *reinterpret_cast<const abi::Site *>(Site));
  // A table that is mostly empty seldom needs a second probe.
  if (!To || (4 * EdgeCount > Edges->edges().size() && !growEdges())) {
    warnOfNoMemory();
    return RootContext;
  }
  placeEdge(*Edges, {Site, From, To->Id});
  return To->Id;
}

ContextId follow(ContextId From, Slot Site) {
  // A signal handler can see a slot that was never written; and two fibers that
  // share a stack by mistake can write ids into each other's.
  if (!Site || isContext(Site))
    return From;
  const Edge *Known = loadAcquire(Edges)->find(From, Site);
  return Known ? Known->To : addEdge(From, Site);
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
  while (!isContext(*At) || *At == NoContext) {
    if (At == In->Slots - 1) {
      In = In->Outer;
      At = In->end();
    }
    --At;
  }
  ContextId Id = *At;
  while (++At != Top) {
    if (At == In->end()) {
      In = In->Inner;
      At = In->Slots - 1;
      continue;
    }
    Id = follow(Id, *At);
    *At = Id;
  }
  return Id;
}

ContextId contextAfter(ContextId Outer, Slot Next) {
  return isContext(Next) ? Next : follow(Outer, Next);
}

const Context &contextAt(ContextId Outer, Slot Site) {
  return contextOf(follow(Outer, Site));
}

bool holdsTypedTailCall(Slot S) {
  if (isContext(S))
    return contextOf(S).IsTypedTailCall;
  return S && isTypedTailCall(*reinterpret_cast<const abi::Site *>(S));
}

void forgetSitesIn(uintptr_t Start, uintptr_t End) {
  const RuntimeLock Locked;
  if (!Edges)
    return;
  for (Edge &E : Edges->edges())
    if (E.Site >= Start && E.Site < End)
      storeRelease(E.From, Removed);
  DescribedFunctions.forEach([Start, End](DescribedFunction &Known) {
    const auto Address = reinterpret_cast<uintptr_t>(Known.Descriptor);
    if (Address >= Start && Address < End)
      Known.Interned = nullptr;
  });
}

} // namespace mprof::rt
