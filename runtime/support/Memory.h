//===- Memory.h - The runtime's own memory ----------------------*- C++ -*-===//
//
// Comes straight from the kernel, so it is never counted. Everything here is
// thread-safe and async-signal-safe, returns zeroed memory, and returns null
// when the system has none.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_SUPPORT_MEMORY_H
#define MEMPROF_RUNTIME_SUPPORT_MEMORY_H

#include "support/Support.h"

#include <stddef.h>
#include <stdint.h>

#include <new>

namespace mprof::rt {

/// `Alignment` is a power of two.
constexpr size_t roundUp(size_t Number, size_t Alignment) {
  return (Number + Alignment - 1) & ~(Alignment - 1);
}

size_t pageSize();

/// `mmap` for reading and writing. Returns what `systemCall` does.
long mapMemory(size_t Bytes, int Flags, int Descriptor = -1, size_t Offset = 0);

/// After `mlockall(MCL_FUTURE)`: the limit on locked memory is the program's.
void keepNewMappingsUnlocked();

void *mapPages(size_t Bytes);
void unmapPages(void *Pages, size_t Bytes);

/// Puts anonymous memory in the place of whatever is mapped there.
bool replaceWithZeros(void *Pages, size_t Bytes);

/// Pages that a forked child finds zeroed. They are never unmapped.
void *mapUninheritedPages(size_t Bytes);

/// In a child, zeroes those of the uninherited pages that the kernel did not.
/// An emulator may agree to wipe them and then not do it.
void wipeUninheritedPages(bool KernelWipes);

/// Memory that is never freed, and that a forked child keeps.
void *allocateForever(size_t Bytes, size_t Alignment = alignof(void *));

template <class T> T *makeForever(const T &Value = T()) {
  void *Place = allocateForever(sizeof(T), alignof(T));
  return Place ? new (Place) T(Value) : nullptr;
}

/// What a forked child finds in a mapping.
enum class Inheritance : uint8_t { Copied, Wiped, ToBeWiped };

/// A mapping behind `allocateForever` or `mapUninheritedPages`.
struct LastingMapping {
  LastingMapping *Next;
  uintptr_t Start, End;
  Inheritance InChild;
};

MEMPROF_LOCAL inline LastingMapping *AllLastingMappings;

inline const LastingMapping *lastingMappings() {
  return loadAcquire(AllLastingMappings);
}

/// The address space that the functions above hold.
size_t mappedBytes();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SUPPORT_MEMORY_H
