//===- Memory.cpp - The runtime's own memory ------------------------------===//

#include "support/Memory.h"

#include "support/Support.h"

#include <stdint.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace mprof::rt {
namespace {

constexpr size_t SlabBytes = size_t{256} << 10;

struct Slab {
  Slab *Next;
  uintptr_t Start, Free, End;
};

size_t MappedBytes;
Slab *ForeverSlab;
Slab *UninheritedSlab;
Slab *AllUninheritedSlabs;

void *carve(Slab *From, size_t Bytes, size_t Alignment) {
  if (!From)
    return nullptr;
  uintptr_t Free = loadRelaxed(From->Free);
  uintptr_t Start = 0;
  do {
    Start = roundUp(Free, Alignment);
    if (Start + Bytes > From->End)
      return nullptr;
  } while (!compareAndSwap(From->Free, Free, Start + Bytes));
  return reinterpret_cast<void *>(Start);
}

Slab *mapUninheritedSlab(size_t Bytes) {
  Slab *Fresh = makeForever<Slab>();
  void *Pages = Fresh ? mapPages(Bytes) : nullptr;
  if (!Pages)
    return nullptr;
  madvise(Pages, Bytes, MADV_WIPEONFORK);
  // These tables are sparse, and huge pages would fill them in.
  madvise(Pages, Bytes, MADV_NOHUGEPAGE);
  const auto Start = reinterpret_cast<uintptr_t>(Pages);
  *Fresh = {nullptr, Start, Start, Start + Bytes};
  pushAtomically(AllUninheritedSlabs, Fresh);
  return Fresh;
}

} // namespace

size_t pageSize() { return getauxval(AT_PAGESZ); }

// A system call, because the program may define an instrumented `mmap`.
void *mapPages(size_t Bytes) {
  const long Pages =
      syscall(SYS_mmap, nullptr, Bytes, PROT_READ | PROT_WRITE,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0L);
  if (Pages == -1)
    return nullptr;
  addAtomically(MappedBytes, Bytes);
  return reinterpret_cast<void *>(Pages);
}

void unmapPages(void *Pages, size_t Bytes) {
  if (Pages && syscall(SYS_munmap, Pages, Bytes) == 0)
    addAtomically(MappedBytes, -Bytes);
}

void *mapUninheritedPages(size_t Bytes) {
  Bytes = roundUp(Bytes, pageSize());
  if (Bytes > SlabBytes)
    return carve(mapUninheritedSlab(Bytes), Bytes, 1);
  if (void *Pages = carve(loadAcquire(UninheritedSlab), Bytes, 1))
    return Pages;
  Slab *Fresh = mapUninheritedSlab(4 * SlabBytes);
  void *Pages = carve(Fresh, Bytes, 1);
  storeRelease(UninheritedSlab, Fresh);
  return Pages;
}

void wipeUninheritedPages() {
  for (const Slab *S = AllUninheritedSlabs; S; S = S->Next)
    madvise(reinterpret_cast<void *>(S->Start), S->End - S->Start,
            MADV_DONTNEED);
}

void *allocateForever(size_t Bytes, size_t Alignment) {
  if (Bytes > SlabBytes / 4)
    return mapPages(Bytes);
  if (void *Block = carve(loadAcquire(ForeverSlab), Bytes, Alignment))
    return Block;
  auto *Fresh = static_cast<Slab *>(mapPages(SlabBytes));
  if (!Fresh)
    return nullptr;
  const auto Start = reinterpret_cast<uintptr_t>(Fresh);
  *Fresh = {nullptr, Start, Start + sizeof(Slab), Start + SlabBytes};
  void *Block = carve(Fresh, Bytes, Alignment);
  storeRelease(ForeverSlab, Fresh);
  return Block;
}

size_t mappedBytes() { return loadRelaxed(MappedBytes); }

} // namespace mprof::rt
