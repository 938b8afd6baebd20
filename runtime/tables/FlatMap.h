//===- FlatMap.h - A hash map that gives its memory back --------*- C++ -*-===//
//
// For data that does not last: an arena's live blocks, a report's rows. Not
// thread-safe. It has no destructor, so that it can be a global: call `clear`.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_TABLES_FLATMAP_H
#define MEMPROF_RUNTIME_TABLES_FLATMAP_H

#include "tables/InternTable.h"

#include <type_traits>

namespace mprof::rt {

/// `Key` is a pointer, or has `hash()` and `==`.
template <class Key, class Value> class FlatMap {
public:
  Value *find(const Key &Wanted) const {
    Slot *Found = Slots ? &slotFor(Wanted) : nullptr;
    return Found && Found->Used ? &Found->Data : nullptr;
  }

  /// Finds or adds. Returns null when memory has run out.
  Value *insert(const Key &Wanted) {
    if (Value *Known = find(Wanted))
      return Known;
    if (2 * Count >= Capacity && !grow())
      return nullptr;
    ++Count;
    return &(slotFor(Wanted) = {Wanted, {}, true}).Data;
  }

  void erase(const Key &Wanted) {
    if (!find(Wanted))
      return;
    --Count;
    // Later entries of the run move up, so that no gap hides them.
    const size_t Mask = Capacity - 1;
    size_t Gap = &slotFor(Wanted) - Slots;
    for (size_t I = (Gap + 1) & Mask; Slots[I].Used; I = (I + 1) & Mask) {
      if (((I - hash(Slots[I].Id)) & Mask) >= ((I - Gap) & Mask)) {
        Slots[Gap] = Slots[I];
        Gap = I;
      }
    }
    Slots[Gap].Used = false;
  }

  template <class Visitor> void forEach(Visitor Visit) const {
    for (size_t I = 0; I < Capacity; ++I)
      if (Slots[I].Used)
        Visit(Slots[I].Id, Slots[I].Data);
  }

  /// Empties the map, and keeps its memory unless that was mostly unused.
  void reset() {
    if (Capacity > InitialCapacity && Count < Capacity / 16)
      clear();
    for (size_t I = 0; I < Capacity; ++I)
      Slots[I].Used = false;
    Count = 0;
  }

  void clear() {
    unmapPages(Slots, Capacity * sizeof(Slot));
    *this = {};
  }

  size_t size() const { return Count; }

private:
  static constexpr size_t InitialCapacity = 64;

  struct Slot {
    Key Id;
    Value Data;
    bool Used;
  };

  static uint64_t hash(const Key &Id) {
    if constexpr (std::is_pointer_v<Key>)
      return hashOf(Id);
    else
      return Id.hash();
  }

  Slot &slotFor(const Key &Wanted) const {
    for (size_t I = hash(Wanted);; ++I) {
      Slot &At = Slots[I & (Capacity - 1)];
      if (!At.Used || At.Id == Wanted)
        return At;
    }
  }

  bool grow() {
    FlatMap Larger;
    Larger.Capacity = Capacity ? 2 * Capacity : InitialCapacity;
    Larger.Slots =
        static_cast<Slot *>(mapPages(Larger.Capacity * sizeof(Slot)));
    if (!Larger.Slots)
      return false;
    Larger.Count = Count;
    forEach([&Larger](const Key &Id, const Value &Data) {
      Larger.slotFor(Id) = {Id, Data, true};
    });
    clear();
    *this = Larger;
    return true;
  }

  Slot *Slots = nullptr;
  size_t Count = 0, Capacity = 0;
};

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_TABLES_FLATMAP_H
