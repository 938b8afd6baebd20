//===- Memory.cpp - The runtime's own memory ------------------------------===//

#include "support/Memory.h"

#include "support/Support.h"
#include "support/SystemCall.h"

#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

namespace mprof::rt {
namespace {

constexpr size_t SlabBytes = size_t{256} << 10;

struct Slab : LastingMapping {
  uintptr_t Free;
};

size_t MappedBytes;
bool AvoidsLocking;
Slab *ForeverSlab;
Slab *UninheritedSlab;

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

void listSlab(Slab &Fresh, void *Pages, size_t Bytes, Inheritance InChild) {
  const auto Start = reinterpret_cast<uintptr_t>(Pages);
  Fresh = {{nullptr, Start, Start + Bytes, InChild}, Start};
  pushAtomically<LastingMapping>(AllLastingMappings, &Fresh);
}

Slab *mapSlab(size_t Bytes, Inheritance InChild) {
  Slab *Fresh = makeForever<Slab>();
  void *Pages = Fresh ? mapPages(Bytes) : nullptr;
  if (!Pages)
    return nullptr;
  if (InChild == Inheritance::Wiped) {
    if (systemCall(SYS_madvise, Pages, Bytes, MADV_WIPEONFORK) != 0)
      InChild = Inheritance::ToBeWiped;
    // These tables are sparse, and huge pages would fill them in.
    systemCall(SYS_madvise, Pages, Bytes, MADV_NOHUGEPAGE);
  }
  listSlab(*Fresh, Pages, roundUp(Bytes, pageSize()), InChild);
  return Fresh;
}

constexpr int PrivatePages = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

long mapAt(void *Start, size_t Bytes, int Flags, int Descriptor,
           size_t Offset) {
  const auto Map = [=](int With) {
    return systemCall(SYS_mmap, Start, Bytes, PROT_READ | PROT_WRITE, With,
                      Descriptor, Offset);
  };
  const long Result = Map(Flags);
  // A seccomp filter may allow only the flags that glibc's `malloc` uses.
  return Result == -Forbidden ? Map(Flags & ~MAP_NORESERVE) : Result;
}

} // namespace

size_t pageSize() { return getauxval(AT_PAGESZ); }

long mapMemory(size_t Bytes, int Flags, int Descriptor, size_t Offset) {
  const auto Map = [=](size_t Length) {
    return mapAt(nullptr, Length, Flags, Descriptor, Offset);
  };
  if (!loadRelaxed(AvoidsLocking))
    return Map(Bytes);
  // Shared memory with no file behind it cannot grow.
  if (Flags & MAP_SHARED && Flags & MAP_ANONYMOUS) {
    const long Whole = Map(Bytes);
    if (!errorIn(Whole))
      systemCall(SYS_munlock, Whole, Bytes);
    return Whole;
  }
  // The whole would not fit the limit even for a moment. One page does, and a
  // mapping that is not locked stays so as it grows.
  const long Page = Map(pageSize());
  if (errorIn(Page))
    return Page;
  systemCall(SYS_munlock, Page, pageSize());
  const long Grown =
      systemCall(SYS_mremap, Page, pageSize(), Bytes, MREMAP_MAYMOVE);
  if (!errorIn(Grown))
    return Grown;
  systemCall(SYS_munmap, Page, pageSize());
  return Map(Bytes);
}

void keepNewMappingsUnlocked() { storeRelaxed(AvoidsLocking, true); }

void *mapPages(size_t Bytes) {
  const long Pages = mapMemory(Bytes, PrivatePages);
  if (errorIn(Pages))
    return nullptr;
  addAtomically(MappedBytes, Bytes);
  return reinterpret_cast<void *>(Pages);
}

void unmapPages(void *Pages, size_t Bytes) {
  if (Pages && systemCall(SYS_munmap, Pages, Bytes) == 0)
    addAtomically(MappedBytes, -Bytes);
}

bool replaceWithZeros(void *Pages, size_t Bytes) {
  return !errorIn(mapAt(Pages, Bytes, PrivatePages | MAP_FIXED, -1, 0));
}

void *mapUninheritedPages(size_t Bytes) {
  Bytes = roundUp(Bytes, pageSize());
  if (Bytes > SlabBytes)
    return carve(mapSlab(Bytes, Inheritance::Wiped), Bytes, 1);
  if (void *Pages = carve(loadAcquire(UninheritedSlab), Bytes, 1))
    return Pages;
  Slab *Fresh = mapSlab(4 * SlabBytes, Inheritance::Wiped);
  void *Pages = carve(Fresh, Bytes, 1);
  storeRelease(UninheritedSlab, Fresh);
  return Pages;
}

void wipeUninheritedPages(bool KernelWipes) {
  for (LastingMapping *M = AllLastingMappings; M; M = M->Next) {
    if (M->InChild == Inheritance::Copied ||
        (M->InChild == Inheritance::Wiped && KernelWipes))
      continue;
    void *Pages = reinterpret_cast<void *>(M->Start);
    const size_t Bytes = M->End - M->Start;
    if (systemCall(SYS_madvise, Pages, Bytes, MADV_DONTNEED) == 0)
      continue;
    M->InChild = Inheritance::ToBeWiped;
    if (!replaceWithZeros(Pages, Bytes))
      memset(Pages, 0, Bytes);
  }
}

void *allocateForever(size_t Bytes, size_t Alignment) {
  if (Bytes > SlabBytes / 4)
    return carve(mapSlab(Bytes, Inheritance::Copied), Bytes, 1);
  if (void *Block = carve(loadAcquire(ForeverSlab), Bytes, Alignment))
    return Block;
  auto *Fresh = static_cast<Slab *>(mapPages(SlabBytes));
  if (!Fresh)
    return nullptr;
  listSlab(*Fresh, Fresh, SlabBytes, Inheritance::Copied);
  Fresh->Free += sizeof(Slab);
  void *Block = carve(Fresh, Bytes, Alignment);
  storeRelease(ForeverSlab, Fresh);
  return Block;
}

size_t mappedBytes() { return loadRelaxed(MappedBytes); }

} // namespace mprof::rt
