//===- FlatMap.h - A hash map that gives its memory back --------*- C++ -*-===//
//
// For data that does not last: an arena's live blocks, a report's rows. Not
// thread-safe. It has no destructor, so that it can be a global: call `clear`.
// A change that is cut short may lose or repeat an entry, but the map stays
// usable.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_TABLES_FLATMAP_H
#define MEMPROF_RUNTIME_TABLES_FLATMAP_H

#include "tables/InternTable.h"

#include "memprof/scan_anchor.h"

#include <span>
#include <type_traits>
#include <utility>

namespace mprof::rt {

/// `Key` is a pointer, or has `hash()` and `==`.
template <class Key, class Value> class FlatMap {
public:
  Value *find(const Key &Wanted) const {
    Slot *Found = Current ? &slotFor(*Current, Wanted) : nullptr;
    return Found && Found->Used ? &Found->Data : nullptr;
  }

  /// Finds or adds. Returns null when memory has run out.
  Value *insert(const Key &Wanted) {
    if (Value *Known = find(Wanted))
      return Known;
    if (2 * size() >= slots().size() && !grow())
      return nullptr;
    ++Current->Count;
    Slot &Free = slotFor(*Current, Wanted);
    Free = {Wanted, {}, false};
    storeRelease(Free.Used, true);
    return &Free.Data;
  }

  void erase(const Key &Wanted) {
    if (!find(Wanted))
      return;
    // Later entries of the run move up, so that no gap hides them.
    Slot *Slots = slots().data();
    const size_t Mask = Current->Capacity - 1;
    size_t Gap = &slotFor(*Current, Wanted) - Slots;
    for (size_t I = (Gap + 1) & Mask; Slots[I].Used; I = (I + 1) & Mask) {
      if (((I - hash(Slots[I].Id)) & Mask) >= ((I - Gap) & Mask)) {
        Slots[Gap] = Slots[I];
        Gap = I;
      }
    }
    Slots[Gap].Used = false;
    storeRelease(Current->Count, Current->Count - 1);
  }

  template <class Visitor> void forEach(Visitor Visit) const {
    for (Slot &S : slots())
      if (S.Used)
        Visit(std::as_const(S.Id), S.Data);
  }

  /// Empties the map, and keeps its memory unless that was mostly unused.
  void reset() {
    if (slots().size() > InitialCapacity && size() < slots().size() / 16)
      clear();
    for (Slot &S : slots())
      S.Used = false;
    if (Current)
      storeRelease(Current->Count, 0);
  }

  void clear() { replaceWith(nullptr); }

  size_t size() const { return Current ? Current->Count : 0; }

  /// For a scan.
  const void *tablePointer() const { return &Current; }

private:
  static constexpr size_t InitialCapacity = 64;

  struct Slot {
    Key Id;
    Value Data;
    bool Used;
  };

  /// The slots follow.
  struct Table : anchor::OwnTable {
    Slot *slots() { return reinterpret_cast<Slot *>(this + 1); }
  };

  static size_t bytesFor(size_t Capacity) {
    return sizeof(Table) + Capacity * sizeof(Slot);
  }

  std::span<Slot> slots() const {
    return Current ? std::span(Current->slots(), Current->Capacity)
                   : std::span<Slot>();
  }

  static uint64_t hash(const Key &Id) {
    if constexpr (std::is_pointer_v<Key>)
      return hashOf(Id);
    else
      return Id.hash();
  }

  static Slot &slotFor(Table &In, const Key &Wanted) {
    for (size_t I = hash(Wanted);; ++I) {
      Slot &At = In.slots()[I & (In.Capacity - 1)];
      if (!At.Used || At.Id == Wanted)
        return At;
    }
  }

  void replaceWith(Table *Fresh) {
    Table *Old = Current;
    storeRelease(Current, Fresh);
    if (Old)
      unmapPages(Old, bytesFor(Old->Capacity));
  }

  bool grow() {
    const size_t Capacity = Current ? 2 * Current->Capacity : InitialCapacity;
    auto *Larger = static_cast<Table *>(mapPages(bytesFor(Capacity)));
    if (!Larger)
      return false;
    *Larger = {{addressOf(Larger) ^ anchor::Magic, bytesFor(Capacity), Capacity,
                size()}};
    forEach([Larger](const Key &Id, const Value &Data) {
      slotFor(*Larger, Id) = {Id, Data, true};
    });
    replaceWith(Larger);
    return true;
  }

  Table *Current = nullptr;
};

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_TABLES_FLATMAP_H
