//===- NextSymbol.cpp - Finding what the runtime stands in for ------------===//

#include "system/NextSymbol.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>

#include <algorithm>
#include <span>

namespace mprof::rt {

bool isStaticallyLinked() {
  const auto *Headers =
      reinterpret_cast<const ElfW(Phdr) *>(getauxval(AT_PHDR));
  return getauxval(AT_BASE) == 0 &&
         std::none_of(Headers, Headers + getauxval(AT_PHNUM),
                      [](const auto &H) { return H.p_type == PT_INTERP; });
}

void *findNextSymbol(const char *Name, const char *Version) {
  if (isStaticallyLinked())
    return nullptr;
  void *Found =
      Version ? dlvsym(RTLD_NEXT, Name, Version) : dlsym(RTLD_NEXT, Name);
  // The first call hands the message over, and the second frees it.
  if (!Found && dlerror())
    dlerror();
  return Found;
}

// Not `dladdr`, which searches the whole symbol table.
LoadedObject objectHolding(const void *Address) {
  struct Search {
    uintptr_t Address;
    LoadedObject Found;
    size_t Passed = 0;
  } State = {reinterpret_cast<uintptr_t>(Address), {}};
  dl_iterate_phdr(
      [](dl_phdr_info *Info, size_t, void *Opaque) {
        auto &State = *static_cast<Search *>(Opaque);
        LoadedObject Object = {UINTPTR_MAX, 0, Info->dlpi_name, State.Passed++};
        for (const auto &H : std::span(Info->dlpi_phdr, Info->dlpi_phnum)) {
          if (H.p_type != PT_LOAD)
            continue;
          const uintptr_t Start = Info->dlpi_addr + H.p_vaddr;
          Object.Start = std::min(Object.Start, Start);
          Object.End = std::max(Object.End, Start + H.p_memsz);
        }
        if (State.Address < Object.Start || State.Address >= Object.End)
          return 0;
        State.Found = Object;
        return 1;
      },
      &State);
  return State.Found;
}

LoadedObject objectHoldingWithNoLock([[maybe_unused]] const void *Address) {
#if __GLIBC_PREREQ(2, 35)
  dl_find_object Found;
  if (_dl_find_object(const_cast<void *>(Address), &Found) == 0)
    return {reinterpret_cast<uintptr_t>(Found.dlfo_map_start),
            reinterpret_cast<uintptr_t>(Found.dlfo_map_end),
            Found.dlfo_link_map->l_name, 0, Found.dlfo_link_map};
#endif
  return {};
}

LoadedObject objectHoldingAfterFork(const void *Address) {
  const LoadedObject Found = objectHoldingWithNoLock(Address);
  return Found.Link ? Found : objectHolding(Address);
}

bool isCxxLibrary(const char *Path) {
  return strstr(Path, "libstdc++.so") || strstr(Path, "libc++.so") ||
         strstr(Path, "libc++abi.so");
}

bool isCallStub(const void *Function) {
  Dl_info Info;
  void *Symbol = nullptr;
  return dladdr1(Function, &Info, &Symbol, RTLD_DL_SYMENT) && Symbol &&
         static_cast<const ElfW(Sym) *>(Symbol)->st_shndx == SHN_UNDEF;
}

} // namespace mprof::rt
