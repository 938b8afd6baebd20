//===- MappingHooks.cpp - mmap, mremap, munmap and sbrk -------------------===//
//
// What an allocator maps for its heap is left out. Most of that is mapped
// inside one of its calls. The rest, from its constructor or its threads, is
// known by coming from the allocator's module and not from the program's
// rebuilt code. libc's own calls never reach these hooks.
//
//===----------------------------------------------------------------------===//

#include "hooks/MappingHooks.h"

#include "allocators/Bindings.h"
#include "allocators/Rebinding.h"
#include "counting/Sampler.h"
#include "recorder/Mappings.h"
#include "recorder/OwnHooks.h"
#include "recorder/Process.h"
#include "stack/ShadowStack.h"
#include "system/NextAllocator.h"
#include "system/NextSymbol.h"
#include "tables/AllocatorPages.h"

#include "memprof/profile_format.h"

#include <string.h>
#include <sys/mman.h>

#include <algorithm>

namespace mprof::rt {

[[gnu::visibility("default")]] long libcSbrk(long) __asm__("__sbrk");

namespace {

/// All three take integers and pointers alone.
using Function = long(long, long, long, long, long, long);
Function *NextMmap, *NextMremap, *NextMunmap;
long (*NextSbrk)(long) = libcSbrk;

long passOn(Function *To, long Number, const SystemCallArguments &Given) {
  return To ? To(Given[0], Given[1], Given[2], Given[3], Given[4], Given[5])
            : asLibcReturns(unfilteredSystemCall(Number, Given));
}

/// The call of rebuilt code that is under way, if it is still known.
const abi::Site *innermostCall() {
  const Slot *Innermost = slotBelow(__mprof_top);
  const Slot Call = Innermost ? loadRelaxed(*Innermost) & ~SizesChanged : 0;
  return isContext(Call) ? nullptr : reinterpret_cast<const abi::Site *>(Call);
}

bool mapsByName(const abi::Site &Call) {
  const char *Callee = Call.Callee.get();
  return Callee &&
         std::ranges::any_of(
             std::array{"mmap", "mmap64", "mremap", "syscall"},
             [Callee](const char *Name) { return strcmp(Name, Callee) == 0; });
}

/// `Call` may be null.
bool isForAllocator(const abi::Site *Call, const void *Caller) {
  // A program may keep `mmap` in a table of system calls.
  const bool MayBeThroughPointer =
      Call && !Call->Callee.get() && isInAllocatorModule(Call);
  return isInNextAllocator(Caller) ||
         (isInAllocatorModule(Caller) && !MayBeThroughPointer);
}

/// Starting up may call `malloc`, and one that the runtime knows nothing of may
/// be the caller.
bool mayCount() {
  if (Local.Mode & (Busy | InAllocator) || isSamplingStopped() ||
      (loadRelaxed(SampleBytes) == UnknownRate && !isMallocOurs() &&
       !isMallocRebound()))
    return false;
  const BusyScope Running;
  return canCountMappings();
}

const char *kindOf(long Protection, long Flags) {
  if (!(Flags & MAP_ANONYMOUS))
    return format::FileMapping;
  return static_cast<int>(Protection) == PROT_NONE ? format::ReservedMapping
                                                   : format::AnonymousMapping;
}

void count(long Start, size_t Bytes, const char *Kind, const void *Caller) {
  const auto *Address = reinterpret_cast<const void *>(Start);
  const abi::Site *Call = innermostCall();
  const bool IsDirect = Call && mapsByName(*Call);
  if (IsDirect || Kind == format::FileMapping || !isForAllocator(Call, Caller))
    countMapping(Address, Bytes, Kind, IsDirect, Caller);
}

long passOnAndCount(Function *To, long Number, const SystemCallArguments &Given,
                    const void *Caller) {
  if (!mayCount())
    return passOn(To, Number, Given);
  const auto *Old = reinterpret_cast<const void *>(Given[0]);
  const uint64_t Earlier = mappingsSoFar();
  const char *OldKind = nullptr;
  if (Number == SYS_mremap) {
    const BusyScope Running;
    OldKind = kindOfMapping(Old);
  }
  // tcmalloc's `mmap` goes on through `syscall`.
  Local.Mode |= InAllocator;
  const long Result = passOn(To, Number, Given);
  Local.Mode &= ~InAllocator;
  // `munmap` returns an int.
  if (Number == SYS_munmap ? static_cast<int>(Result) != 0 : Result == -1)
    return Result;
  const BusyScope Running;
  if (Number == SYS_mmap) {
    count(Result, Given[1], kindOf(Given[2], Given[3]), Caller);
    return Result;
  }
  if (Number == SYS_munmap || !(Given[3] & MREMAP_DONTUNMAP))
    countUnmapping(Old, Given[1], Earlier);
  if (Number == SYS_mremap)
    count(Result, Given[2], OldKind, Caller);
  return Result;
}

/// Stricter than `isForAllocator`: a scan finds no pointer in such memory.
bool isSurelyForAllocator(const void *Caller) {
  if (isInNextAllocator(Caller))
    return true;
  // The module may be the program too. Outside its calls, an allocator maps
  // only in its constructor or its threads, under no frame of the program's.
  return isInAllocatorModule(Caller) &&
         (Local.Mode & (Busy | InAllocator) || !slotBelow(__mprof_top));
}

/// Pages lose their marks first: once unmapped, they may be another thread's.
long watch(Function *To, long Number, const SystemCallArguments &Given,
           const void *Caller) {
  if (Number != SYS_mmap)
    PagesOfAllocators.clear(Given[0], Given[1]);
  const long Result = passOnAndCount(To, Number, Given, Caller);
  if (Number == SYS_munmap || Result == -1)
    return Result;
  const size_t Bytes = Given[Number == SYS_mmap ? 1 : 2];
  const bool IsAnonymous = Number != SYS_mmap || Given[3] & MAP_ANONYMOUS;
  if (IsAnonymous && isSurelyForAllocator(Caller))
    PagesOfAllocators.mark(Result, Bytes);
  else
    PagesOfAllocators.clear(Result, Bytes);
  return Result;
}

} // namespace

void findNextMappingFunctions() {
  NextMmap = nextSymbol("mmap", NextMmap);
  NextMremap = nextSymbol("mremap", NextMremap);
  NextMunmap = nextSymbol("munmap", NextMunmap);
  NextSbrk = nextSymbol("sbrk", NextSbrk);
}

long changeMappings(long Number, const SystemCallArguments &Given,
                    const void *Caller) {
  return watch(nullptr, Number, Given, Caller);
}

extern "C" long mprofMmap(long Start, long Bytes, long Protection, long Flags,
                          long Descriptor, long Offset) {
  return watch(NextMmap, SYS_mmap,
               {Start, Bytes, static_cast<int>(Protection),
                static_cast<int>(Flags), static_cast<int>(Descriptor), Offset},
               __builtin_return_address(0));
}

MEMPROF_HOOK [[gnu::alias("mprofMmap")]] Function mmapHook __asm__("mmap");
MEMPROF_HOOK [[gnu::alias("mprofMmap")]] Function mmap64Hook __asm__("mmap64");
MEMPROF_HOOK long mremapHook(long, long, long, int, long) __asm__("mremap");
MEMPROF_HOOK int munmapHook(long, long) __asm__("munmap");
MEMPROF_HOOK long sbrkHook(long) __asm__("sbrk");

/// It is variadic, and has a last argument only with some flags.
long mremapHook(long Start, long OldBytes, long Bytes, int Flags, long To) {
  return watch(NextMremap, SYS_mremap,
               {Start, OldBytes, Bytes, Flags,
                Flags & (MREMAP_FIXED | MREMAP_DONTUNMAP) ? To : 0},
               __builtin_return_address(0));
}

int munmapHook(long Start, long Bytes) {
  return static_cast<int>(
      watch(NextMunmap, SYS_munmap, {Start, Bytes}, nullptr));
}

/// tcmalloc's heap comes from here. It counts as no mapping.
long sbrkHook(long Bytes) {
  const long Old = NextSbrk(Bytes);
  if (Old == -1 || Bytes == 0)
    return Old;
  if (Bytes < 0)
    PagesOfAllocators.clear(Old + Bytes, -Bytes);
  else if (isSurelyForAllocator(__builtin_return_address(0)))
    PagesOfAllocators.mark(Old, Bytes);
  return Old;
}

} // namespace mprof::rt
