//===- AddressMap.h - 50 bits for each of many addresses --------*- C++ -*-===//
//
// A pool's blocks lie close together, so most of an address is said once for
// each region of 16 KiB, and an entry takes one word:
//
//   directory   | -  | R | -  | R |            found by the region's address
//                      |
//   region      | head | -  | value:offset | value:offset | -  |
//
// Both are open hash tables that grow by a half or a third, so an address takes
// 9 to 14 bytes. A small map takes no page of its own. Not thread-safe. A
// change that is cut short may lose or repeat an entry, but the map stays
// usable.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_TABLES_ADDRESSMAP_H
#define MEMPROF_RUNTIME_TABLES_ADDRESSMAP_H

#include "tables/Recycler.h"

#include "memprof/scan_anchor.h"

#include <span>

namespace mprof::rt {

/// All zero is empty.
class AddressMap {
public:
  static constexpr unsigned OffsetBits = anchor::NotedSlots::OffsetBits,
                            ValueBits = 64 - OffsetBits;

  /// One thread's spare tables, of each size. All zero is empty.
  struct Spares {
    static constexpr unsigned SizeCount = 48;
    Recycler OfSize[SizeCount];
  };

  /// `Value` is not zero. Returns the value that it replaces, or zero; and
  /// NoRoom when memory has run out.
  static constexpr uint64_t NoRoom = UINT64_MAX;
  uint64_t put(uintptr_t Address, uint64_t Value, Spares &Own);

  /// Does nothing, and returns false, unless the address is new and there is
  /// room for it.
  MEMPROF_INLINE bool putQuickly(uintptr_t Address, uint64_t Value) {
    Table *Region = findRegion(Address & ~OffsetMask);
    if (!Region || Region->isFull()) [[unlikely]]
      return false;
    uint64_t &Slot = entryOf(*Region, Address & OffsetMask);
    if (Slot) [[unlikely]]
      return false;
    ++Region->Count;
    storeRelease(Slot, Value << OffsetBits | (Address & OffsetMask));
    return true;
  }

  /// Takes the value out if there is one and `Accepts` it, and returns it.
  /// Otherwise returns zero.
  template <class Predicate>
  MEMPROF_INLINE uint64_t takeIf(uintptr_t Address, Predicate Accepts) {
    Table *Region = findRegion(Address & ~OffsetMask);
    if (!Region) [[unlikely]]
      return 0;
    uint64_t &Slot = entryOf(*Region, Address & OffsetMask);
    const uint64_t Value = Slot >> OffsetBits;
    if (!Value || !Accepts(Value)) [[unlikely]]
      return 0;
    closeGap(*Region, &Slot - Region->slots().data());
    storeRelease(Region->Count, Region->Count - 1);
    return Value;
  }

  uint64_t take(uintptr_t Address) {
    return takeIf(Address, [](uint64_t) { return true; });
  }

  /// Takes out each entry, and then shows it. The tables stay for the next
  /// round, but for those that this one did not use.
  template <class Visitor> void drain(Spares &Own, Visitor Visit) {
    if (!Directory)
      return;
    if (hasEmptyRegion())
      rebuildDirectory(Own);
    for (const uint64_t Listed : Directory->slots()) {
      auto *Region = reinterpret_cast<Table *>(Listed);
      if (!Region)
        continue;
      for (uint64_t &Slot : Region->slots())
        if (const uint64_t Entry = Slot) {
          storeRelease(Slot, 0);
          Visit(Region->Start + (Entry & OffsetMask), Entry >> OffsetBits);
        }
      storeRelease(Region->Count, 0);
    }
  }

  /// Gives all its memory back.
  void clear(Spares &Own);

  /// For a scan.
  const void *directoryPointer() const { return &Directory; }

private:
  static constexpr uintptr_t OffsetMask = (uintptr_t{1} << OffsetBits) - 1;

  /// The slots follow. Zero is an empty one.
  struct Table : anchor::NotedSlots {
    std::span<uint64_t> slots() {
      return {reinterpret_cast<uint64_t *>(this + 1), Capacity};
    }
    bool isFull() const { return Count >= Capacity - Capacity / 8 - 1; }
  };

  static Table *newTable(size_t Entries, Spares &Own);
  static void recycle(Table &Old, Spares &Own);

  /// Where the search for `Key` starts. Blocks are often a small multiple of 16
  /// bytes apart, and a sixteenth of the golden ratio spreads those evenly.
  MEMPROF_INLINE static size_t homeOf(uint64_t Key, size_t Capacity) {
    const auto Scattered = static_cast<uint32_t>(Key * 0x49e3779b);
    return uint64_t{Scattered} * Capacity >> 32;
  }

  MEMPROF_INLINE static size_t after(size_t Index, size_t Capacity) {
    return Index + 1 == Capacity ? 0 : Index + 1;
  }

  MEMPROF_INLINE static uint64_t &entryOf(Table &Region, uintptr_t Offset) {
    const std::span<uint64_t> Slots = Region.slots();
    size_t At = homeOf(Offset, Slots.size());
    while (Slots[At] && (Slots[At] & OffsetMask) != Offset)
      At = after(At, Slots.size());
    return Slots[At];
  }

  /// Later entries of the run move up, so that no gap hides them.
  static void closeGap(Table &Region, size_t Gap);
  static uint64_t &listingOf(Table &Regions, uintptr_t Start);

  MEMPROF_INLINE Table *findRegion(uintptr_t Start) {
    return Last && Last->Start == Start ? Last : findListedRegion(Start);
  }
  Table *findListedRegion(uintptr_t Start);
  Table *addRegion(uintptr_t Start, Spares &Own);
  Table *growRegion(Table &Full, Spares &Own);
  bool hasEmptyRegion() const;
  bool rebuildDirectory(Spares &Own);

  Table *Directory;
  Table *Last; ///< The region that was used last, or null.
};

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_TABLES_ADDRESSMAP_H
