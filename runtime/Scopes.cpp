//===- Scopes.cpp - One thread's blocks, for heap assertions --------------===//

#include "Scopes.h"

#include "Contexts.h"
#include "FlatMap.h"
#include "Frames.h"
#include "HandleTable.h"
#include "Lock.h"
#include "Process.h"
#include "Sampler.h"
#include "Warnings.h"

namespace mprof::rt {
namespace {

struct Source {
  const Stack *At;
  const Type *Of;

  uint64_t hash() const { return hashOf(At, Of); }
  bool operator==(const Source &) const = default;
  const Name *typeName() const { return Of ? Of->Name : nullptr; }
};

struct WatchedBlock {
  Source From;
  size_t Size;
  uint64_t Number;
};

struct Scope {
  Scope *Next;
  const ThreadLocal *Thread;
  memprof_usage Total;
  FlatMap<const Name *, memprof_usage> ByType;
  FlatMap<Source, memprof_usage> BySource;
  FlatMap<const void *, WatchedBlock> Live;

  template <class Update> void updateUsage(const Source &From, Update Change) {
    for (memprof_usage *Usage :
         {&Total, ByType.insert(From.typeName()), BySource.insert(From)})
      if (Usage)
        Change(*Usage);
  }

  void release(const void *Block, uint64_t Watched) {
    const WatchedBlock *Entry = Live.find(Block);
    if (!Entry || Entry->Number > Watched)
      return;
    updateUsage(Entry->From, [Entry](memprof_usage &Usage) {
      --Usage.live_calls;
      Usage.live_bytes -= Entry->Size;
    });
    Live.erase(Block);
  }
};

HandleTable<Scope, memprof_scope> Scopes;
Scope *Open;

template <class Predicate> void unlinkScopes(Predicate Matches) {
  for (Scope **Link = &Open; *Link;) {
    if (Matches(**Link))
      storeRelaxed(*Link, (*Link)->Next);
    else
      Link = &(*Link)->Next;
  }
}

void updateThreadMode() {
  Local.Mode &= ~InScope;
  for (const Scope *S = Open; S; S = S->Next)
    if (S->Thread == &Local)
      Local.Mode |= InScope;
  Local.SampleBytes = UnknownRate;
}

/// Spaces do not matter: `Node *` is `Node*`.
bool isNamed(const Name *Type, const char *Wanted) {
  if (!Type || !Wanted)
    return !Wanted;
  for (const char *Has = Type->Text.data();; ++Has, ++Wanted) {
    while (*Has == ' ')
      ++Has;
    while (*Wanted == ' ')
      ++Wanted;
    if (*Has != *Wanted || !*Has)
      return *Has == *Wanted;
  }
}

void describe(Text &Out, const Source &From, uint64_t Calls, uint64_t Bytes) {
  Out << Bytes << " bytes in " << Calls << (Calls == 1 ? " block" : " blocks");
  if (From.Of)
    Out << " of " << From.Of->Name->Text;
  Out << "\n";
  for (const memprof_frame *F = framesOf(From.At); F; F = F->caller) {
    Out << "    " << F->function;
    if (*F->file)
      Out << " " << F->file << ":" << F->line;
    Out << "\n";
  }
}

} // namespace

void noteBlockInScopes(const void *Block, size_t Size, const Stack *At,
                       const Type *Of) {
  const RuntimeLock Locked;
  const uint64_t Number = addAtomically(WatchedBlocks, 1);
  for (Scope *S = Open; S; S = S->Next) {
    if (S->Thread != &Local)
      continue;
    S->release(Block, Number);
    if (WatchedBlock *Entry = S->Live.insert(Block))
      *Entry = {{At, Of}, Size, Number};
    else
      warnOfNoMemory();
    S->updateUsage({At, Of}, [Size](memprof_usage &Usage) {
      ++Usage.calls;
      ++Usage.live_calls;
      Usage.bytes += Size;
      Usage.live_bytes += Size;
      Usage.peak_bytes = std::max(Usage.peak_bytes, Usage.live_bytes);
    });
  }
  // Another thread may have ended this one's last scope.
  updateThreadMode();
}

void noteFreeInScopes(const void *Block, uint64_t Watched) {
  if (!loadRelaxed(Open))
    return;
  const RuntimeLock Locked;
  for (Scope *S = Open; S; S = S->Next)
    S->release(Block, Watched);
}

void forgetOtherThreadsScopes() {
  unlinkScopes([](const Scope &S) { return S.Thread != &Local; });
}

} // namespace mprof::rt

using namespace mprof::rt;

memprof_scope *memprof_scope_begin() {
  const BusyScope Running;
  if (!startProcess() || isSamplingStopped())
    return nullptr;
  const RuntimeLock Locked;
  memprof_scope *Handle = Scopes.open();
  if (Scope *Begun = Scopes.find(Handle)) {
    Begun->Thread = &Local;
    Begun->Total = {};
    pushAtomically(Open, Begun);
    updateThreadMode();
  }
  return Handle;
}

int memprof_scope_read(const memprof_scope *Handle, const char *Type,
                       memprof_usage *Out) {
  const BusyScope Running;
  const RuntimeLock Locked;
  const Scope *Found = Scopes.find(Handle);
  if (Out)
    *Out = Found && !Type ? Found->Total : memprof_usage();
  if (!Found || !Out)
    return EINVAL;
  if (Type)
    Found->ByType.forEach([=](const Name *Named, const memprof_usage &Usage) {
      if (isNamed(Named, Type))
        *Out = Usage;
    });
  return 0;
}

size_t memprof_scope_describe(const memprof_scope *Handle, const char *Type,
                              int OnlyLive, char *Buffer, size_t Capacity) {
  const BusyScope Running;
  const RuntimeLock Locked;
  Text Out(Buffer, Capacity);
  const Scope *Found = Scopes.find(Handle);
  if (!Found)
    return 0;

  struct Finding {
    uint64_t Bytes, Calls;
    Source From;
  };
  const size_t Bytes = Found->BySource.size() * sizeof(Finding);
  Finding *const Findings = static_cast<Finding *>(mapPages(Bytes));
  Finding *End = Findings;
  Found->BySource.forEach([&](const Source &From, const memprof_usage &Usage) {
    const Finding F = OnlyLive
                          ? Finding{Usage.live_bytes, Usage.live_calls, From}
                          : Finding{Usage.bytes, Usage.calls, From};
    if (Findings && F.Calls > 0 && isNamed(From.typeName(), Type))
      *End++ = F;
  });
  std::sort(Findings, End,
            [](const auto &A, const auto &B) { return A.Bytes > B.Bytes; });
  for (const Finding &F : std::span(Findings, End))
    describe(Out, F.From, F.Calls, F.Bytes);
  unmapPages(Findings, Bytes);
  return Out.wholeLength();
}

int memprof_scope_end(memprof_scope *Handle) {
  const BusyScope Running;
  const RuntimeLock Locked;
  Scope *Found = Scopes.find(Handle);
  if (!Found)
    return EINVAL;
  unlinkScopes([Found](const Scope &S) { return &S == Found; });
  Found->ByType.reset();
  Found->BySource.reset();
  Found->Live.reset();
  Scopes.close(Handle);
  updateThreadMode();
  return 0;
}

const void *memprof_typed_name() {
  const BusyScope Running;
  if (!startProcess() || isSamplingStopped())
    return nullptr;
  const Type *Named =
      typeNamedByUser(contextAt(contextBelow(topOutside({})), 0).Typing);
  return Named ? Named->Name->Text.data() : nullptr;
}
