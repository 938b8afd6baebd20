//===- Rebinding.cpp - Sends other allocators' calls to bindings ----------===//

#include "allocators/Rebinding.h"

#include "allocators/Bindings.h"
#include "recorder/OwnHooks.h"
#include "recorder/Process.h"
#include "support/Warnings.h"
#include "system/NextSymbol.h"
#include "tables/InternTable.h"

#include <gnu/libc-version.h>
#include <string.h>
#include <sys/auxv.h>

#include <algorithm>
#include <utility>

namespace mprof::rt {

/// Every sanitizer that replaces `malloc` defines this.
[[gnu::weak, gnu::visibility("default")]] size_t
sanitizerAllocatedBytes() __asm__("__sanitizer_get_current_allocated_bytes");

namespace {

/// The loader's lock on its list guards these.
enum { Undecided, Enabled, Disabled } State;
uint64_t ModulesSeen;
bool MallocIsRebound;

bool holdsRuntime(const LinkedImage &Image) { return Image.holds(&State); }

bool isLibc(const LinkedImage &Image) {
  return Image.holds(gnu_get_libc_version());
}

/// What is left to the standard libraries reaches the runtime's `malloc`.
bool isStandardLibrary(const LinkedImage &Image) {
  return isLibc(Image) || isCxxLibrary(Image.path());
}

Elf64_Sym *exportOf(const LinkedImage &Image, const AllocatorFunction &Row) {
  return Image.findFunction(Row.Symbol, Row.Hash);
}

bool hasMalloc(const LinkedImage &Image) {
  return exportOf(Image, allocatorFunctions().front());
}

/// In a program that was not linked with the runtime, nothing is counted.
bool runtimeComesBeforeLibc() {
  bool Found = false;
  anyLoadedObject([&Found](const dl_phdr_info &Loaded) {
    const LinkedImage Image(Loaded);
    Found = holdsRuntime(Image);
    return Found || isLibc(Image);
  });
  return Found;
}

void warnOfFixedTable(const char *Symbol, const LinkedImage &Image) {
  static bool HasWarned;
  if (std::exchange(HasWarned, true))
    return;
  startProcess();
  warnOfLoss("cannot see the calls of ", Symbol, ", as the tables of ",
             *Image.path() ? startOfPath(Image.path()) : "the program",
             " may not be changed; let the process call mprotect");
}

bool wasRebuilt(const LinkedImage &Image) {
  return Image.anyReference([](void *, const char *Name, bool) {
    return strcmp(Name, abi::BindFunction) == 0;
  });
}

/// Another library may have a `tc_free` or an `mi_new` by chance.
bool hasAllocatorOfItsOwn(const LinkedImage &Image) {
  return std::ranges::any_of(allocatorFunctions(), [&](const auto &Row) {
    return Row.isSurelyAllocator() && Row.allocates() && exportOf(Image, Row);
  });
}

/// Returns whether it made any binding.
bool rebindExportsOf(const LinkedImage &Image, bool IsBeforeRuntime) {
  if (holdsRuntime(Image) || isStandardLibrary(Image))
    return false;
  const bool HasMalloc = hasMalloc(Image), HasOwn = hasAllocatorOfItsOwn(Image);
  // The runtime's hooks come before such a library's standard functions.
  const bool IsBehindHooks = HasMalloc && !IsBeforeRuntime;
  const auto IsWanted = [&](Family Kind) {
    switch (Kind) {
    case Family::Malloc:
      return HasMalloc && IsBeforeRuntime;
    case Family::Operator:
      return !IsBehindHooks;
    case Family::Libc:
      return HasMalloc;
    default:
      return HasOwn;
    }
  };
  bool HasBound = false;
  for (const AllocatorFunction &Row : allocatorFunctions()) {
    Elf64_Sym *Symbol = IsWanted(Row.Family) ? exportOf(Image, Row) : nullptr;
    auto *Real = Symbol
                     ? reinterpret_cast<void *>(Image.base() + Symbol->st_value)
                     : nullptr;
    if (!Real || !Image.holds(Real))
      continue;
    // Without its own calls, most frees of the executable's would be missed.
    if (!HasBound && !*Image.path() && !wasRebuilt(Image))
      return false;
    void *Stub = bind(Row, Real, IsBehindHooks);
    if (!Image.overwrite(&Symbol->st_value,
                         reinterpret_cast<uintptr_t>(Stub) - Image.base()))
      warnOfFixedTable(Row.Symbol, Image);
    HasBound = true;
    if (&Row == allocatorFunctions().data())
      storeRelease(MallocIsRebound, true);
  }
  return HasBound;
}

void rebindWord(const LinkedImage &Image, void *&Word, const char *Symbol) {
  void *Real = nullptr;
  memcpy(&Real, &Word, sizeof Real);
  if (void *Stub = isBound(Real) ? stubFor(Real, Symbol) : nullptr;
      Stub && !Image.overwrite(&Word, reinterpret_cast<uintptr_t>(Stub)))
    warnOfFixedTable(Symbol, Image);
}

/// The loader looks its four functions up for itself, and keeps them with its
/// other read-only data.
void rebindLoader(const dl_phdr_info &Loaded, const LinkedImage &Image) {
  for (const Elf64_Phdr &Part : std::span(Loaded.dlpi_phdr, Loaded.dlpi_phnum))
    if (Part.p_type == PT_GNU_RELRO)
      for (void *&Word :
           std::span(reinterpret_cast<void **>(Image.base() + Part.p_vaddr),
                     Part.p_memsz / sizeof(void *)))
        for (const char *Symbol : {"malloc", "calloc", "realloc", "free"})
          rebindWord(Image, Word, Symbol);
}

bool rebindReferencesOf(const dl_phdr_info &Loaded) {
  const LinkedImage Image(Loaded);
  Image.anyReference([&Image](void *&Word, const char *Symbol, bool) {
    rebindWord(Image, Word, Symbol);
    return false;
  });
  if (MallocIsRebound && Image.base() && Image.base() == getauxval(AT_BASE))
    rebindLoader(Loaded, Image);
  return false;
}

/// Needs the lock on the loader's list, to which modules are added at the end.
void rebindNewest(uint64_t Added) {
  size_t Left = 0;
  anyLoadedObject([&Left](const dl_phdr_info &) { return ++Left == 0; });
  bool IsBeforeRuntime = ModulesSeen == 0, HasBound = false;
  anyLoadedObject([&](const dl_phdr_info &Loaded) {
    if (Left-- > Added)
      return false;
    const LinkedImage Image(Loaded);
    IsBeforeRuntime &= !holdsRuntime(Image);
    HasBound |= rebindExportsOf(Image, IsBeforeRuntime);
    return false;
  });
  if (HasBound)
    anyLoadedObject(rebindReferencesOf);
}

bool needsBinding(const void *Function) {
  // Each object file has its own uses, and most are of the same few functions.
  static const void *LastStandard[16];
  const void *&Remembered =
      LastStandard[hashOf(Function) % std::size(LastStandard)];
  if (!Function || isOwnHook(Function) || loadRelaxed(Remembered) == Function ||
      bindingAt(Function))
    return false;
  if (isBound(Function))
    return true;
  bool IsStandard = false;
  anyLoadedObject([&](const dl_phdr_info &Loaded) {
    const LinkedImage Image(Loaded);
    IsStandard = Image.holds(Function) && isStandardLibrary(Image);
    return Image.holds(Function);
  });
  if (!IsStandard && !isCallStub(Function))
    return true;
  storeRelaxed(Remembered, Function);
  return false;
}

/// Returns the stub.
void *rebindUse(const abi::AllocatorUse &Use) {
  const AllocatorFunction *Row = findAllocatorFunction(Use.Symbol);
  void *Stub = Row ? bind(*Row, Use.Function) : nullptr;
  anyLoadedObject([&Use](const dl_phdr_info &Loaded) {
    const LinkedImage Image(Loaded);
    if (Image.holds(Use.Word))
      rebindWord(Image, *Use.Word, Use.Symbol);
    return Image.holds(Use.Word);
  });
  return Stub;
}

} // namespace

void rebindExports() {
  if (State == Disabled)
    return;
  anyLoadedObject([](const dl_phdr_info &First) {
    if (State == Undecided)
      State = isStaticallyLinked() || hasSanitizerHeap() ||
                      !runtimeComesBeforeLibc()
                  ? Disabled
                  : Enabled;
    if (State == Enabled && First.dlpi_adds != ModulesSeen) {
      rebindNewest(First.dlpi_adds - ModulesSeen);
      ModulesSeen = First.dlpi_adds;
    }
    return true;
  });
}

void rebindUses(std::span<const abi::AllocatorUse> Uses) {
  rebindExports();
  if (State != Enabled)
    return;
  for (const abi::AllocatorUse &Use : Uses) {
    // Another definition of the variable may have won, or changed it by now.
    if (memcmp(Use.Word, &Use.Function, sizeof(void *)) != 0)
      continue;
    Binding *Bound =
        bindingAt(needsBinding(Use.Function) ? rebindUse(Use) : Use.Function);
    const auto User = reinterpret_cast<uintptr_t>(&Use);
    if (Bound && User >= Bound->ModuleStart && User < Bound->ModuleEnd)
      Bound->HasCallersBesideIt = true;
  }
}

bool isMallocRebound() { return loadAcquire(MallocIsRebound); }

bool hasSanitizerHeap() { return sanitizerAllocatedBytes; }

} // namespace mprof::rt
