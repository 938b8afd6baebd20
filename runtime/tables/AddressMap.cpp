//===- AddressMap.cpp - 50 bits for each of many addresses ----------------===//

#include "tables/AddressMap.h"

#include "support/Memory.h"

#include <string.h>

#include <algorithm>
#include <bit>

namespace mprof::rt {
namespace {

FreeCell *Batches[AddressMap::Spares::SizeCount];

/// 64, 96, 128, 192 and so on.
constexpr size_t bytesOfSize(unsigned Size) {
  return size_t{Size % 2 ? 96U : 64U} << Size / 2;
}

/// The first that has room for `Bytes`.
constexpr unsigned sizeFor(size_t Bytes) {
  if (Bytes <= bytesOfSize(0))
    return 0;
  const unsigned Doubled = 2 * std::bit_width((Bytes - 1) / bytesOfSize(0));
  return Doubled - (Bytes <= bytesOfSize(Doubled - 1));
}
static_assert(sizeFor(65) == 1 && sizeFor(96) == 1 && sizeFor(97) == 2 &&
              sizeFor(128) == 2 && sizeFor(129) == 3);

} // namespace

AddressMap::Table *AddressMap::newTable(size_t Entries, Spares &Own) {
  const unsigned Size =
      sizeFor(sizeof(Table) + (Entries + Entries / 7 + 1) * sizeof(uint64_t));
  if (Size >= Spares::SizeCount)
    return nullptr;
  const size_t Bytes = bytesOfSize(Size);
  void *Cell = Own.OfSize[Size].take(Batches[Size], Bytes);
  if (Cell)
    memset(Cell, 0, Bytes);
  else if (!(Cell = allocateForever(Bytes, 32)))
    return nullptr;
  auto *Fresh = static_cast<Table *>(Cell);
  Fresh->Capacity = (Bytes - sizeof(Table)) / sizeof(uint64_t);
  return Fresh;
}

void AddressMap::recycle(Table &Old, Spares &Own) {
  const size_t Bytes = sizeof(Table) + Old.slots().size_bytes();
  const unsigned Size = sizeFor(Bytes);
  keepStoresInOrder();
  Own.OfSize[Size].give(Batches[Size], Bytes, *new (&Old) FreeCell);
}

uint64_t &AddressMap::listingOf(Table &Regions, uintptr_t Start) {
  const std::span<uint64_t> Slots = Regions.slots();
  size_t At = homeOf(Start >> (OffsetBits - 4), Slots.size());
  while (Slots[At] && reinterpret_cast<Table *>(Slots[At])->Start != Start)
    At = after(At, Slots.size());
  return Slots[At];
}

AddressMap::Table *AddressMap::findListedRegion(uintptr_t Start) {
  const uint64_t Listed = Directory ? listingOf(*Directory, Start) : 0;
  return Listed ? Last = reinterpret_cast<Table *>(Listed) : nullptr;
}

bool AddressMap::hasEmptyRegion() const {
  return std::ranges::any_of(Directory->slots(), [](uint64_t Listed) {
    return Listed && reinterpret_cast<Table *>(Listed)->Count == 0;
  });
}

/// A region that falls empty is often used again at once, so it goes only here.
bool AddressMap::rebuildDirectory(Spares &Own) {
  Table *Old = Directory;
  const auto Listings = Old ? Old->slots() : std::span<uint64_t>();
  const auto IsInUse = [](uint64_t Listed) {
    return Listed && reinterpret_cast<Table *>(Listed)->Count != 0;
  };
  const size_t InUse = std::ranges::count_if(Listings, IsInUse);
  Table *Fresh = newTable(2 * InUse + 1, Own);
  if (!Fresh)
    return false;
  Fresh->Count = InUse;
  for (const uint64_t Listed : Listings)
    if (IsInUse(Listed))
      listingOf(*Fresh, reinterpret_cast<Table *>(Listed)->Start) = Listed;
  Last = nullptr;
  storeRelease(Directory, Fresh);
  for (const uint64_t Listed : Listings)
    if (Listed && !IsInUse(Listed))
      recycle(*reinterpret_cast<Table *>(Listed), Own);
  if (Old)
    recycle(*Old, Own);
  return true;
}

AddressMap::Table *AddressMap::addRegion(uintptr_t Start, Spares &Own) {
  // A pool that has run over a region's end will fill the next one alike.
  const bool Continues = Last && Start - Last->Start == OffsetMask + 1;
  const size_t Expected = Continues ? Last->Count : 0;
  if ((!Directory || Directory->isFull()) && !rebuildDirectory(Own))
    return nullptr;
  Table *Fresh = newTable(Expected + 1, Own);
  if (!Fresh)
    return nullptr;
  Fresh->Start = Start;
  ++Directory->Count;
  storeRelease(listingOf(*Directory, Start), reinterpret_cast<uint64_t>(Fresh));
  storeRelease(Last, Fresh);
  return Fresh;
}

AddressMap::Table *AddressMap::growRegion(Table &Full, Spares &Own) {
  // Small tables double, or a pool that lives for one request would spend its
  // time on copying.
  constexpr size_t Few = 64;
  Table *Larger =
      newTable(Full.Capacity * (Full.Capacity < Few ? 3 : 2) / 2, Own);
  if (!Larger)
    return nullptr;
  Larger->Start = Full.Start;
  for (const uint64_t Entry : Full.slots())
    if (Entry) {
      entryOf(*Larger, Entry & OffsetMask) = Entry;
      ++Larger->Count;
    }
  Last = nullptr;
  storeRelease(listingOf(*Directory, Full.Start),
               reinterpret_cast<uint64_t>(Larger));
  recycle(Full, Own);
  return Last = Larger;
}

uint64_t AddressMap::put(uintptr_t Address, uint64_t Value, Spares &Own) {
  Table *Region = findRegion(Address & ~OffsetMask);
  if (!Region) [[unlikely]]
    Region = addRegion(Address & ~OffsetMask, Own);
  else if (Region->isFull()) [[unlikely]]
    Region = growRegion(*Region, Own);
  if (!Region)
    return NoRoom;
  uint64_t &Slot = entryOf(*Region, Address & OffsetMask);
  const uint64_t Replaced = Slot >> OffsetBits;
  Region->Count += !Replaced;
  storeRelease(Slot, Value << OffsetBits | (Address & OffsetMask));
  return Replaced;
}

void AddressMap::closeGap(Table &Region, size_t Gap) {
  const std::span<uint64_t> Slots = Region.slots();
  const auto Distance = [Slots](size_t From, size_t To) {
    return To >= From ? To - From : To + Slots.size() - From;
  };
  for (size_t At = after(Gap, Slots.size()); Slots[At];
       At = after(At, Slots.size())) {
    const size_t Home = homeOf(Slots[At] & OffsetMask, Slots.size());
    if (Distance(Home, At) >= Distance(Gap, At)) {
      storeRelease(Slots[Gap], Slots[At]);
      Gap = At;
    }
  }
  storeRelease(Slots[Gap], 0);
}

void AddressMap::clear(Spares &Own) {
  Table *Old = Directory;
  Last = nullptr;
  storeRelease(Directory, nullptr);
  if (!Old)
    return;
  for (const uint64_t Listed : Old->slots())
    if (Listed)
      recycle(*reinterpret_cast<Table *>(Listed), Own);
  recycle(*Old, Own);
}

} // namespace mprof::rt
