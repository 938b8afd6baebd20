//===- InternTable.h - One immortal copy of each value ----------*- C++ -*-===//
//
// Lets the rest of the runtime compare names, stacks and types by address.
// A shared table needs the runtime lock. Each change is published with one
// store, so the table is sound in a child that was forked in the middle of one.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_TABLES_INTERNTABLE_H
#define MEMPROF_RUNTIME_TABLES_INTERNTABLE_H

#include "support/Memory.h"

#include <stdint.h>

namespace mprof::rt {

/// Hashes any mix of integers, enumerators and pointers.
template <class... Words> uint64_t hashOf(Words... Word) {
  uint64_t Hash = 0;
  // NOLINTNEXTLINE(google-readability-casting): one cast for all three kinds.
  ((Hash = (Hash ^ (Hash >> 29) ^ (uint64_t)Word) * 0x9e3779b97f4a7c15), ...);
  return Hash ^ (Hash >> 32);
}

/// `T` has `uint64_t hash() const` and `==`, which may look at a part of it.
template <class T> class InternTable {
public:
  T *find(const T &Wanted) const {
    return Current ? slotFor(*Current, Wanted) : nullptr;
  }

  /// Returns null when memory has run out.
  T *intern(const T &Wanted) {
    if (T *Found = find(Wanted))
      return Found;
    if ((!Current || Count >= Current->Mask / 2) && !grow())
      return nullptr;
    T *Copy = makeForever(Wanted);
    if (Copy) {
      ++Count;
      __atomic_store_n(&slotFor(*Current, Wanted), Copy, __ATOMIC_RELEASE);
    }
    return Copy;
  }

  size_t size() const { return Count; }

  template <class Visitor> void forEach(Visitor Visit) const {
    for (size_t I = 0; Current && I <= Current->Mask; ++I)
      if (T *Value = Current->slots()[I])
        Visit(*Value);
  }

private:
  struct Slots {
    size_t Mask;

    T **slots() { return reinterpret_cast<T **>(this + 1); }
  };

  static T *&slotFor(Slots &In, const T &Wanted) {
    for (size_t I = Wanted.hash();; ++I) {
      T *&Slot = In.slots()[I & In.Mask];
      if (!Slot || *Slot == Wanted)
        return Slot;
    }
  }

  bool grow() {
    const size_t Capacity = Current ? 2 * (Current->Mask + 1) : 64;
    auto *Larger = static_cast<Slots *>(
        allocateForever(sizeof(Slots) + Capacity * sizeof(void *)));
    if (!Larger)
      return false;
    Larger->Mask = Capacity - 1;
    forEach([Larger](T &Value) { slotFor(*Larger, Value) = &Value; });
    __atomic_store_n(&Current, Larger, __ATOMIC_RELEASE);
    return true;
  }

  Slots *Current = nullptr;
  size_t Count = 0;
};

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_TABLES_INTERNTABLE_H
