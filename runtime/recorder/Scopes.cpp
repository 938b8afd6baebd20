//===- Scopes.cpp - One thread's blocks, for heap assertions --------------===//

#include "recorder/Scopes.h"

#include "counting/Sampler.h"
#include "support/Lock.h"
#include "support/ThreadLocal.h"
#include "support/Warnings.h"

#include <algorithm>

namespace mprof::rt {
namespace {

Scope *Open;

template <class Predicate> void unlinkScopes(Predicate Matches) {
  for (Scope **Link = &Open; *Link;) {
    if (Matches(**Link))
      storeRelaxed(*Link, (*Link)->Next);
    else
      Link = &(*Link)->Next;
  }
}

template <class Update>
void updateUsage(Scope &In, const Source &From, Update Change) {
  for (memprof_usage *Usage :
       {&In.Total, In.ByType.insert(From.typeName()), In.BySource.insert(From)})
    if (Usage)
      Change(*Usage);
}

void release(Scope &In, const void *Block, uint64_t Watched) {
  const WatchedBlock *Entry = In.Live.find(Block);
  if (!Entry || Entry->Number > Watched)
    return;
  updateUsage(In, Entry->From, [Entry](memprof_usage &Usage) {
    --Usage.live_calls;
    Usage.live_bytes -= Entry->Size;
  });
  In.Live.erase(Block);
}

void updateThreadMode() {
  Local.Mode &= ~InScope;
  for (const Scope *S = Open; S; S = S->Next)
    if (S->Thread == threadSerial())
      Local.Mode |= InScope;
  Local.SampleBytes = UnknownRate;
}

} // namespace

void beginScope(Scope &Begun) {
  Begun.Thread = threadSerial();
  Begun.Total = {};
  pushAtomically(Open, &Begun);
  updateThreadMode();
}

void endScope(Scope &Ended) {
  unlinkScopes([&Ended](const Scope &S) { return &S == &Ended; });
  Ended.ByType.reset();
  Ended.BySource.reset();
  Ended.Live.reset();
  updateThreadMode();
}

void noteBlockInScopes(const void *Block, size_t Size, const Stack *At,
                       const Type *Of) {
  const RuntimeLock Locked;
  const uint64_t Number = addAtomically(WatchedBlocks, 1);
  for (Scope *S = Open; S; S = S->Next) {
    if (S->Thread != threadSerial())
      continue;
    release(*S, Block, Number);
    if (WatchedBlock *Entry = S->Live.insert(Block))
      *Entry = {{At, Of}, Size, Number};
    else
      warnOfNoMemory();
    updateUsage(*S, {At, Of}, [Size](memprof_usage &Usage) {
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
    release(*S, Block, Watched);
}

void forgetOtherThreadsScopes() {
  unlinkScopes([](const Scope &S) { return S.Thread != threadSerial(); });
}

} // namespace mprof::rt
