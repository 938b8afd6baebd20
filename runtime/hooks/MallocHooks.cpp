//===- MallocHooks.cpp - The runtime's malloc family ----------------------===//
//
// A hook for each C function in memprof/allocators.inc. Calls that the pass did
// not rewrite arrive here, among them all from code that was not rebuilt.
//
//===----------------------------------------------------------------------===//

#include "allocators/Rebinding.h"
#include "recorder/Heap.h"
#include "recorder/OwnHooks.h"
#include "recorder/Unloading.h"

#include <malloc.h>
#include <stdlib.h>

using namespace mprof::rt;

#define MEMPROF_CALLER SiteArgument::ofHook(__builtin_return_address(0))

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-*)
extern "C" {
MEMPROF_ALLOCATOR void *mprofMalloc(size_t Size) noexcept {
  return heapMalloc(Size, MEMPROF_CALLER);
}

MEMPROF_ALLOCATOR void *mprofCalloc(size_t Count, size_t Size) noexcept {
  noteCallocFrom(__builtin_return_address(0));
  return heapCalloc(Count, Size, MEMPROF_CALLER);
}

MEMPROF_ALLOCATOR void *mprofRealloc(void *Block, size_t Size) noexcept {
  return heapRealloc(Block, Size, MEMPROF_CALLER);
}
}

MEMPROF_HOOK [[gnu::alias("mprofMalloc")]] void *malloc(size_t) noexcept;
MEMPROF_HOOK [[gnu::alias("mprofCalloc")]] void *calloc(size_t,
                                                        size_t) noexcept;
MEMPROF_HOOK [[gnu::alias("mprofRealloc")]] void *realloc(void *,
                                                          size_t) noexcept;

MEMPROF_HOOK MEMPROF_ALLOCATOR void free(void *Block) noexcept {
  heapFree(Block);
}

MEMPROF_HOOK MEMPROF_ALLOCATOR void free_sized(void *Block, size_t) noexcept {
  free(Block);
}

MEMPROF_HOOK MEMPROF_ALLOCATOR void free_aligned_sized(void *Block, size_t,
                                                       size_t) noexcept {
  free(Block);
}

MEMPROF_HOOK MEMPROF_ALLOCATOR void *reallocarray(void *Block, size_t Count,
                                                  size_t Size) noexcept {
  size_t Bytes = 0;
  if (!__builtin_mul_overflow(Count, Size, &Bytes))
    return realloc(Block, Bytes);
  errno = ENOMEM;
  return nullptr;
}

MEMPROF_HOOK MEMPROF_ALLOCATOR void *memalign(size_t Alignment,
                                              size_t Size) noexcept {
  return counted(callNext(Next.Memalign, Alignment, Size), Size,
                 MEMPROF_CALLER);
}

MEMPROF_HOOK MEMPROF_ALLOCATOR void *aligned_alloc(size_t Alignment,
                                                   size_t Size) noexcept {
  return counted(callNext(Next.AlignedAlloc, Alignment, Size), Size,
                 MEMPROF_CALLER);
}

MEMPROF_HOOK MEMPROF_ALLOCATOR int
posix_memalign(void **Block, size_t Alignment, size_t Size) noexcept {
  const int Error = callNext(Next.PosixMemalign, Block, Alignment, Size);
  if (!Error)
    counted(*Block, Size, MEMPROF_CALLER);
  return Error;
}

MEMPROF_HOOK MEMPROF_ALLOCATOR void *valloc(size_t Size) noexcept {
  return counted(callNext(Next.Valloc, Size), Size, MEMPROF_CALLER);
}

MEMPROF_HOOK MEMPROF_ALLOCATOR void *pvalloc(size_t Size) noexcept {
  return counted(callNext(Next.Pvalloc, Size), Size, MEMPROF_CALLER);
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-*)

namespace {

void *(*RealMalloc)(size_t);
bool ProbeArrived;

void *noteProbe(size_t Size) {
  ProbeArrived = true;
  return RealMalloc(Size);
}

} // namespace

bool mprof::rt::isMallocOurs() {
  void *(*const volatile Linked)(size_t) = malloc;
  return Linked == mprofMalloc;
}

const void *mprof::rt::findMallocHooks() {
  OwnHook.Malloc = mprofMalloc;
  OwnHook.Calloc = mprofCalloc;
  OwnHook.Realloc = mprofRealloc;
  if (isMallocOurs() || isMallocRebound())
    return nullptr;
  void *(*const volatile Linked)(size_t) = malloc;
  // It may be a stub, or the program's own wrapper that passes calls on.
  RealMalloc = Next.Malloc;
  Next.Malloc = noteProbe;
  free(Linked(1));
  Next.Malloc = RealMalloc;
  return ProbeArrived ? nullptr : reinterpret_cast<const void *>(Linked);
}
