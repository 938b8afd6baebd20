//===- Pools.cpp - The pools of one section of a pools file ---------------===//

#include "recorder/Pools.h"

#include "support/Warnings.h"

namespace mprof::rt {
namespace {

constinit InternTable<Section> Sections;
FreeCell *UnusedPools;

/// A line of its own, since it may be another thread's.
struct alignas(64) LonePool : Pool {};

Pool *poolAt(const BlockEntry *Entry) {
  return Entry ? PoolsByNumber.find(Entry->number()) : nullptr;
}

const void *pageKeyOf(const void *Block) {
  return reinterpret_cast<void *>(reinterpret_cast<uintptr_t>(Block) >>
                                  12 << 4);
}

Pool *unusedPool(ThreadState &T) {
  if (FreeCell *Used = T.SparePools.take(UnusedPools, sizeof(LonePool)))
    return reinterpret_cast<Pool *>(Used);
  Pool *Fresh = makeForever<LonePool>();
  const RuntimeLock Locked;
  return Fresh && (Fresh->Number = PoolsByNumber.add(Fresh)) ? Fresh : nullptr;
}

void recycle(ThreadState &T, Pool &Unused) {
  storeRelease(Unused.Of, nullptr);
  T.SparePools.give(UnusedPools, sizeof(LonePool), Unused.WhileUnused);
}

/// Needs the parent's lock.
void unlink(Pool &Child) {
  (Child.Previous ? Child.Previous->Next : Child.Parent->FirstChild) =
      Child.Next;
  if (Child.Next)
    Child.Next->Previous = Child.Previous;
  storeRelease(Child.Parent, nullptr);
}

void leaveParent(ThreadState &T, Pool &Child) {
  if (Pool *Parent = loadAcquire(Child.Parent)) {
    const NotedBlocks::Locked Held(Parent->Blocks, T);
    if (Child.Parent == Parent)
      unlink(Child);
  }
}

Pool *takeChild(ThreadState &T, Pool &Parent) {
  if (!loadRelaxed(Parent.FirstChild))
    return nullptr;
  const NotedBlocks::Locked Held(Parent.Blocks, T);
  Pool *Child = Parent.FirstChild;
  if (Child)
    unlink(*Child);
  return Child;
}

} // namespace

void Section::warnOfUnseenFree(const char *Name) {
  if (!__atomic_exchange_n(&HasWarned, true, __ATOMIC_RELAXED))
    warn("[", Name,
         "] reused a block that seemed live, so its live bytes and its peak "
         "may be too high; name each function that frees or resets its blocks");
}

Section *Section::named(const char *Name) {
  const RuntimeLock Locked;
  Section Wanted;
  Wanted.Id = abi::poolIdOf(Name);
  Section *Found = Sections.intern(Wanted);
  if (Found && !Found->IsReady)
    Found->IsReady = Found->Pools.start(false) &&
                     Found->OwnersOfPages.start(false) &&
                     Found->OwnersOfBlocks.start(false) &&
                     (Found->Id == abi::HeapPool ||
                      (Found->In = internArena(format::PoolKind, Name)));
  return Found && Found->IsReady ? Found : nullptr;
}

Pool *Section::find(const void *Address) const {
  return poolAt(Pools.find(Address));
}

Pool *Section::findOrAdd(ThreadState &T, const void *Address) {
  if (Pool *Known = find(Address)) [[likely]]
    return Known;
  if (In && !openArena(*In))
    return nullptr;
  BlockEntry *Entry = Pools.findOrAdd(Address);
  Pool *Fresh = Entry ? unusedPool(T) : nullptr;
  if (!Fresh) {
    warnOfNoMemory();
    return nullptr;
  }
  Fresh->Address = Address;
  Fresh->Blocks.belongTo(In);
  storeRelease(Fresh->Of, this);
  if (!Entry->replaceNumber(0, Fresh->Number))
    recycle(T, *Fresh);
  return poolAt(Entry);
}

/// An entry outlasts its block, and the pool may by now be another section's.
Pool *Section::livePoolAt(const BlockEntry *Entry) const {
  Pool *Found = poolAt(Entry);
  return Found && loadAcquire(Found->Of) == this ? Found : nullptr;
}

void Section::noteOwner(const void *Block, const Pool &Owner) {
  BlockEntry *OfPage = OwnersOfPages.findOrAdd(pageKeyOf(Block));
  if (!OfPage)
    return warnOfNoMemory();
  if (const uint32_t Seen = OfPage->number(); !livePoolAt(OfPage))
    OfPage->replaceNumber(Seen, Owner.Number);
  if (ownerOf(Block) == &Owner)
    return;
  if (BlockEntry *Entry = OwnersOfBlocks.findOrAdd(Block))
    Entry->setNumber(Owner.Number);
  else
    warnOfNoMemory();
}

Pool *Section::ownerOf(const void *Block) const {
  const BlockEntry *Alone = OwnersOfBlocks.find(Block);
  return livePoolAt(
      Alone && Alone->number() ? Alone : OwnersOfPages.find(pageKeyOf(Block)));
}

void Section::checkForDoubleCount(const void *Block) {
  storeRelaxed(HasSeenBlock, true);
  if (Blocks.covers(Block))
    warnAloud("the blocks under [heap] lie in a block of malloc's, so the heap "
              "counts that memory twice; give their section another name");
}

void Section::adopt(ThreadState &T, Pool &Parent, Pool &Child) {
  if (&Parent == &Child)
    return;
  leaveParent(T, Child);
  const NotedBlocks::Locked Held(Parent.Blocks, T);
  Child.Previous = nullptr;
  if ((Child.Next = Parent.FirstChild))
    Child.Next->Previous = &Child;
  storeRelease(Child.Parent, &Parent);
  storeRelease(Parent.FirstChild, &Child);
}

void Section::reset(ThreadState &T, Pool &Emptied) {
  while (Pool *Child = takeChild(T, Emptied))
    destroy(T, *Child);
  Emptied.Blocks.removeAll(T);
}

void Section::destroy(ThreadState &T, Pool &Gone) {
  leaveParent(T, Gone);
  // Without recursion: a chain of pools may be as long as the program likes.
  for (Pool *Doomed = &Gone, *Rest = nullptr; Doomed;) {
    Pools.find(Doomed->Address)->setNumber(0);
    while (Pool *Child = takeChild(T, *Doomed))
      Child->Next = std::exchange(Rest, Child);
    Doomed->Blocks.clear(T);
    recycle(T, *Doomed);
    if ((Doomed = Rest))
      Rest = Rest->Next;
  }
}

} // namespace mprof::rt
