//===- PoolCalls.cpp - What a named pool's functions call -----------------===//
//
// The blocks of `[heap]` go in the block table, where `free` finds them too,
// unless the section can empty a pool at once.
//
//===----------------------------------------------------------------------===//

#include "recorder/ForeignBlocks.h"
#include "recorder/Pools.h"
#include "support/Warnings.h"

#include "memprof/pool_abi.h"

#include <bit>

using namespace mprof;
using namespace mprof::rt;

namespace {

/// What an abi::PoolResize holds.
struct Resize {
  const void *Block;
  size_t Size;
  uint64_t Watched;
  BlockEntry Entry;
  uint32_t PoolNumber; ///< Zero: not known, or the block table's.

  TakenBlock taken() const { return {Block, Entry, Size, Watched}; }
};

MEMPROF_COLD Section *findSection(abi::PoolSection &Named) {
  const BusyScope Running;
  Section *Found = startProcess() ? Section::named(Named.Name) : nullptr;
  if (!Found)
    warnOfNoMemory();
  storeRelease(Named.Known, Found);
  return Found;
}

/// Null while nothing may be counted.
MEMPROF_INLINE Section *sectionOf(abi::PoolSection &Named) {
  if (isBusy())
    return nullptr;
  void *Known = loadAcquire(Named.Known);
  return Known ? static_cast<Section *>(Known) : findSection(Named);
}

bool usesBlockTable(const Section &In, const abi::PoolSection &Named) {
  return In.id() == abi::HeapPool && Named.Flags & abi::NeverEmptiesPools;
}

bool findsPoolByBlock(const abi::PoolSection &Named) {
  return Named.Flags & abi::FindsPoolByBlock;
}

/// Runs `Act` if the thread can count.
template <class Action> [[gnu::noinline]] void counting(Action Act) {
  const BusyScope Running;
  if (ThreadState *T = countingThread())
    Act(*T);
}

template <class Action>
void withPool(abi::PoolSection &Named, const void *Address, Action Act) {
  if (Section *In = sectionOf(Named))
    counting([&](ThreadState &T) {
      if (Pool *Found = In->find(Address))
        Act(*In, *Found, T);
    });
}

MEMPROF_INLINE Pool *poolHolding(const Section &In,
                                 const abi::PoolSection &Named,
                                 const void *Address, const void *Block) {
  if (findsPoolByBlock(Named) && !Address)
    return In.ownerOf(Block);
  Pool *Found = In.findQuickly(Address);
  return Found ? Found : In.find(Address);
}

[[gnu::noinline]] void add(Section &In, const abi::PoolSection &Named,
                           const void *Address, void *Block, size_t Size) {
  if (In.id() == abi::HeapPool && !In.hasSeenBlock()) [[unlikely]]
    counting([&](ThreadState &) { In.checkForDoubleCount(Block); });
  if (usesBlockTable(In, Named))
    return countForeignBlock(foreignKeyOf(Block), Size, SiteArgument::ofNote(),
                             "a function under [heap]");
  // A block that is not sampled may be resized into one that is.
  if (!findsPoolByBlock(Named) && skipsSample(Size))
    return;
  counting([&](ThreadState &T) {
    Pool *To = In.findOrAdd(T, Address);
    if (!To)
      return;
    if (findsPoolByBlock(Named))
      In.noteOwner(Block, *To);
    if (To->Blocks.add(T, Block, Size, In.id()) ==
        NotedBlocks::Added::OverLiveBlock)
      In.warnOfUnseenFree(Named.Name);
  });
}

} // namespace

void __mprof_pool_alloc(abi::PoolSection *Named, const void *Address,
                        void *Block, size_t Size) {
  Section *In = Block ? sectionOf(*Named) : nullptr;
  if (!In)
    return;
  if (loadRelaxed(SampleBytes) == 1)
    if (Pool *To = In->findQuickly(Address);
        To && (!findsPoolByBlock(*Named) || In->ownerOf(Block) == To) &&
        To->Blocks.addQuickly(Block, Size))
      return;
  add(*In, *Named, Address, Block, Size);
}

void __mprof_pool_free(abi::PoolSection *Named, const void *Address,
                       void *Block) {
  const Section *In = Block ? sectionOf(*Named) : nullptr;
  if (!In)
    return;
  if (Pool *From = poolHolding(*In, *Named, Address, Block);
      From && From->Blocks.removeQuickly(Block))
    return;
  if (usesBlockTable(*In, *Named))
    countForeignFree(foreignKeyOf(Block));
  else
    counting([&](ThreadState &T) {
      if (Pool *From = poolHolding(*In, *Named, Address, Block))
        From->Blocks.remove(T, Block);
    });
}

void __mprof_pool_resizing(abi::PoolSection *Named, const void *Address,
                           void *Block, abi::PoolResize *State) {
  TakenBlock Old;
  const Pool *Owner = nullptr;
  const Section *In = Block ? sectionOf(*Named) : nullptr;
  if (In && In->id() == abi::HeapPool && !ResizedBlock)
    noteResizedBlock(Block);
  if (In && usesBlockTable(*In, *Named))
    Old = takeBlock(foreignKeyOf(Block));
  else if (In)
    counting([&](ThreadState &T) {
      if (Pool *From = poolHolding(*In, *Named, Address, Block)) {
        Old = From->Blocks.take(T, Block);
        Owner = From;
      }
    });
  *State = std::bit_cast<abi::PoolResize>(
      Resize{Old.Block ? Old.Block : Block, Old.Size, Old.Watched, Old.Entry,
             Owner ? Owner->Number : 0});
}

void __mprof_pool_resized(abi::PoolSection *Named, const void *Address,
                          void *Block, size_t Size, abi::PoolResize *State) {
  Section *In = sectionOf(*Named);
  if (!In)
    return;
  const auto Old = std::bit_cast<Resize>(*State);
  const bool HasFailed = !Block && Size != 0;
  Pool *From = PoolsByNumber.find(Old.PoolNumber);
  if (!From)
    (HasFailed ? putBlockBack : countTakenFree)(Old.taken());
  else if (Old.Entry)
    counting([&](ThreadState &T) {
      if (HasFailed)
        From->Blocks.putBack(T, Old.taken());
      else
        From->Blocks.countTakenFree(T, Old.taken());
    });
  if (Block)
    add(*In, *Named, From && !Address ? From->Address : Address, Block, Size);
  if (Old.Block && ResizedBlock == addressOfKey(Old.Block))
    noteResizedBlock(nullptr);
}

void __mprof_pool_reset(abi::PoolSection *Named, const void *Address) {
  withPool(*Named, Address, [](Section &In, Pool &Emptied, ThreadState &T) {
    In.reset(T, Emptied);
  });
}

void __mprof_pool_destroying(abi::PoolSection *Named, const void *Address) {
  withPool(*Named, Address, [](Section &In, Pool &Gone, ThreadState &T) {
    In.destroy(T, Gone);
  });
}

void __mprof_pool_destroyed(abi::PoolSection *Named, const void *Address) {
  withPool(*Named, Address, [](Section &In, Pool &Gone, ThreadState &T) {
    // Otherwise it is a new pool, which another thread has at the same address.
    if (Gone.Blocks.wasLastUsedBy(T))
      In.destroy(T, Gone);
  });
}

void __mprof_pool_created(abi::PoolSection *Named, const void *Address,
                          const void *ParentAddress) {
  if (Section *In = Address && ParentAddress ? sectionOf(*Named) : nullptr)
    counting([&](ThreadState &T) {
      Pool *Parent = In->findOrAdd(T, ParentAddress);
      if (Pool *Child = Parent ? In->findOrAdd(T, Address) : nullptr)
        Section::adopt(T, *Parent, *Child);
    });
}
