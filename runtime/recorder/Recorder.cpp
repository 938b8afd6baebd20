//===- Recorder.cpp - Counts allocations and frees ------------------------===//

#include "recorder/Recorder.h"

#include "counting/BlockFilter.h"
#include "recorder/OwnHooks.h"
#include "recorder/Process.h"
#include "recorder/Scopes.h"
#include "support/Warnings.h"

namespace mprof::rt {
namespace {

/// What a block adds to the heap's live bytes.
size_t weightedSize(size_t Size, uint32_t Rate) {
  return Rate == 1
             ? Size
             : scaled(Size, sampleWeight(static_cast<double>(Size), Rate));
}

Origin originOf(SiteArgument Site) {
  if (Site.site())
    return Origin::RewrittenCall;
  return OwnHook.ServesCxxLibrary && !Site.isNewHook()
             ? Origin::OtherCallWithoutNew
             : Origin::OtherCall;
}

/// Returns the block's context, and fills in the key of a cache entry, but for
/// the size. Its context is NoContext if the inner slots lie in two chunks.
ContextId describePlace(SiteArgument Site, CachedBucket &Place) {
  Place.Site = Site.bits();
  Place.Mode = Local.Mode & ~Busy;
  Slot *Inner = innerSlotsOutside(Site);
  const Slot Below = loadRelaxed(Inner[-1]);
  if (Below == NoContext) {
    Place.Context = NoContext;
    return contextBelow(topOutside(Site));
  }
  Place.Context =
      isContext(Below) && !(Below & SizesChanged) ? Below : contextBelow(Inner);
  ContextId Whole = Place.Context;
  for (size_t I = 0; I < InnerSlots; ++I)
    Whole = contextAfter(Whole, Place.Inner[I] = loadRelaxed(Inner[I]));
  return Whole;
}

void remember(ThreadState &T, CachedBucket Place, size_t Size, uint64_t Step,
              const Bucket &In) {
  if (Size > CachedBucket::MaxSize || Place.Context == NoContext)
    return;
  Place.Size = Size;
  Place.Step = Step <= CachedBucket::MaxSize ? Step : 0;
  Place.Entry = {In.Offset, Size};
  Place.Counts = In.Counts;
  CachedBucket &Cached =
      T.Cache.entryFor(Place.Site, Place.Inner, Place.Context, Size);
  // A timed block comes this way too, and must not narrow its entry.
  if (Cached.Counts != In.Counts ||
      !Cached.isFor(Place.Site, Place.Inner, Place.Context, Place.Mode, Size))
    Cached = Place;
}

void record(ThreadState &T, void *Block, size_t Size, SiteArgument Site,
            uint32_t Rate) {
  BlockEntry *InTable = Blocks.findOrAdd(Block);
  if (!InTable) {
    warnOfNoMemory();
    return;
  }
  CachedBucket Place = {};
  const ContextId Outer = describePlace(Site, Place);
  auto [Key, Step] = describeBlock(Outer, Site, originOf(Site), Size);
  Key.SampleBytes = Rate;

  const bool Watched = Local.Mode & InScope;
  BlockEntry Entry;
  if (const Bucket *In = Rate ? T.Buckets.findOrAdd(Key, T.Id) : nullptr) {
    if (Rate == 1 && !Watched)
      remember(T, Place, Size, Step, *In);
    Entry = BlockEntry(In->Offset, Size).with(countBlock(T, *In->Counts, Size));
  }
  if (Watched) {
    noteBlockInScopes(Block, Size, Key.Stack, Key.Type);
    if (Entry.timing() == Timing::None)
      Entry =
          (Entry ? Entry : BlockEntry(0, Size)).with(Timing::NoneButWatched);
  }
  if (!Entry)
    return;
  InTable->set(Entry, Size);
  updateFilter(Block, 1);
  T.LastBlock = Block;
  T.CountdownAtLastBlock = Local.Countdown;
}

[[gnu::noinline]] void *recordSlowly(void *Block, size_t Size,
                                     SiteArgument Site) {
  if (isBusy())
    return Block;
  const BusyScope Running;
  ThreadState *T = countingThread();
  const uint32_t Rate = takeSample(Size);
  if (T && (Rate || (Local.Mode & InScope)))
    record(*T, Block, Size, Site, Rate);
  return Block;
}

[[gnu::noinline]] void *flushAfterAllocation(void *Block) {
  flushLiveBytes(*Local.State);
  return Block;
}

} // namespace

Timing countBlock(ThreadState &T, format::Bucket &Counts, size_t Size) {
  const Timing How = startLifetime(Counts);
  countAllocation(Counts, Size);
  if (!Counts.Key.Arena)
    addLiveBytes(T, weightedSize(Size, Counts.Key.SampleBytes));
  return How;
}

void countFree(ThreadState &T, format::Bucket &Counts, size_t Size,
               bool IsLastBlock) {
  const uint32_t Rate = Counts.Key.SampleBytes;
  if (Counts.Key.Arena)
    notePeakForArena(T);
  else
    removeLiveBytes(T, weightedSize(Size, Rate));
  // Any allocation that was not sampled has moved the countdown.
  const bool IsTemporary =
      IsLastBlock && (Rate == 1 || T.CountdownAtLastBlock == Local.Countdown);
  if (Counts.Own.Owner == T.Id)
    countOwnFree(Counts, Size, IsTemporary);
  else
    countRemoteFree(Counts, Size);
}

ThreadState *countingThread() {
  if (ThreadState *T = Local.State; T && T->Id) [[likely]]
    return T;
  return startThread();
}

DescribedBlock describeBlock(ContextId Outer, SiteArgument Site, Origin From,
                             size_t Size) {
  const Context &At = contextAt(Outer, Site.site());
  const BlockType Typed = typeOfBlock(At.Typing, From, Size);
  const BucketKey Key = {isOtherCall(From) ? At.StackInCallee : At.Stack,
                         Typed.Type,
                         currentLabels(),
                         nullptr,
                         0,
                         format::sizeClassOf(Size),
                         Typed.Overhead,
                         Typed.IsArray};
  return {Key, Typed.Step};
}

[[gnu::noinline]] void *recordAllocation(void *Block, size_t Size,
                                         SiteArgument Site) {
  ThreadState *T = Local.State;
  Slot *Inner = innerSlotsOutside(Site);
  Slot Context = NoContext;
  if (!T || loadRelaxed(SampleBytes) != 1 || !findContextBelow(Inner, Context))
      [[unlikely]]
    return recordSlowly(Block, Size, Site);

  const CachedBucket &Cached =
      T->Cache.entryFor(Site.bits(), Inner, Context, Size);
  if (!Cached.isFor(Site.bits(), Inner, Context, Local.Mode, Size)) [[unlikely]]
    return recordSlowly(Block, Size, Site);

  format::Bucket &Counts = *Cached.Counts;
  BlockEntry *Entry = Blocks.findQuickly(Block);
  if (!Entry || Counts.Own.UntilTimed == 0) [[unlikely]]
    return recordSlowly(Block, Size, Site);

  --Counts.Own.UntilTimed;
  Entry->set(Cached.Entry, Size);
  countAllocation(Counts, Size);
  T->LastBlock = Block;
  if (addLiveBytesQuickly(*T, Size)) [[unlikely]]
    return flushAfterAllocation(Block);
  return Block;
}

TakenBlock takeBlock(const void *Block) {
  if (!Local.State) [[unlikely]]
    noticeFork();
  BlockEntry *Entry = mayBeRecorded(Block) ? Blocks.find(Block) : nullptr;
  if (!Entry || !*Entry)
    return {};
  const TakenBlock Taken = {*Entry, Entry->size(), loadRelaxed(WatchedBlocks)};
  *Entry = {};
  return Taken;
}

void putBlockBack(const void *Block, TakenBlock Taken) {
  if (Taken.Entry)
    Blocks.find(Block)->set(Taken.Entry, Taken.Size);
}

void countTakenFree(const void *Block, TakenBlock Taken) {
  if (!Taken.Entry)
    return;
  ThreadState *T = Local.State;
  if (Taken.Entry.isPlain() && T && T->Id) {
    countFree(*T, countsOf(Taken.Entry), Taken.Size, T->LastBlock == Block);
    return;
  }
  const BusyScope Running;
  T = countingThread();
  updateFilter(Block, -1);
  noteFreeInScopes(Block, Taken.Watched);
  if (!T || !Taken.Entry.bucketOffset())
    return;
  endLifetime(countsOf(Taken.Entry), Taken.Entry.timing());
  countFree(*T, countsOf(Taken.Entry), Taken.Size, T->LastBlock == Block);
}

} // namespace mprof::rt
