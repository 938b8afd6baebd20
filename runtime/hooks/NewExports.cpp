//===- NewExports.cpp - Hides operator new from a C host's plugins --------===//

#include "hooks/NewExports.h"

#include "hooks/NewHooks.h"
#include "support/Files.h"
#include "support/Lock.h"
#include "support/Memory.h"
#include "support/SystemCall.h"
#include "support/ThreadLocal.h"
#include "support/Warnings.h"
#include "system/LinkedImage.h"
#include "system/NextSymbol.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>

#include <algorithm>

namespace mprof::rt {

/// The linker defines this.
MEMPROF_LOCAL extern const Elf64_Ehdr OwnHeader __asm__("__ehdr_start");

namespace {

enum Exports : uint32_t { Undecided, Hidden, KeptForGood };
uint32_t State = Undecided;

/// The runtime's own entries, which cannot be looked up once they are hidden.
Elf64_Sym *Symbols[NewFormCount];

/// The symbols of a library that is yet to be loaded, read from its file.
class DynamicSymbols {
public:
  explicit DynamicSymbols(const char *Path) {
    const File Object(Path, O_RDONLY | O_NONBLOCK);
    const long Size = systemCall(SYS_lseek, Object.descriptor(), 0, SEEK_END);
    const long Start = Size > 0 ? mapMemory(Size, MAP_PRIVATE | MAP_NORESERVE,
                                            Object.descriptor())
                                : -EINVAL;
    if (errorIn(Start))
      return;
    Bytes = {reinterpret_cast<const char *>(Start), static_cast<size_t>(Size)};
    const auto Header = arrayAt<Elf64_Ehdr>(0, sizeof(Elf64_Ehdr));
    if (Header.empty() || !Bytes.starts_with(ELFMAG))
      return;
    const auto Sections = arrayAt<Elf64_Shdr>(
        Header[0].e_shoff, Header[0].e_shnum * sizeof(Elf64_Shdr));
    for (const Elf64_Shdr &Section : Sections) {
      if (Section.sh_type != SHT_DYNSYM || Section.sh_link >= Sections.size())
        continue;
      const Elf64_Shdr &Text = Sections[Section.sh_link];
      const auto Letters = arrayAt<char>(Text.sh_offset, Text.sh_size);
      Names = {Letters.data(), Letters.size()};
      Entries = arrayAt<Elf64_Sym>(Section.sh_offset, Section.sh_size);
    }
  }
  ~DynamicSymbols() {
    if (!Bytes.empty())
      systemCall(SYS_munmap, Bytes.data(), Bytes.size());
  }
  DynamicSymbols(const DynamicSymbols &) = delete;
  DynamicSymbols &operator=(const DynamicSymbols &) = delete;

  /// The libraries that it needs are among its names.
  bool mentions(std::string_view Library) const {
    return Names.find(Library) != Names.npos;
  }

  bool importsNewOrDelete() const {
    return std::any_of(Entries.begin(), Entries.end(), [this](const auto &S) {
      return S.st_shndx == SHN_UNDEF && S.st_name < Names.size() &&
             isNewForm(Names.data() + S.st_name);
    });
  }

private:
  template <class T>
  std::span<const T> arrayAt(size_t Offset, size_t Length) const {
    if (Offset > Bytes.size() || Length > Bytes.size() - Offset)
      return {};
    return {reinterpret_cast<const T *>(Bytes.data() + Offset),
            Length / sizeof(T)};
  }

  std::string_view Bytes, Names;
  std::span<const Elf64_Sym> Entries;
};

/// Its calls may be bound only when they are first made.
bool loadedCodeMayNeedOurs() {
  return anyLoadedObject([](const dl_phdr_info &Loaded) {
    return LinkedImage(Loaded).anyReference(
        [](void *, const char *Name, bool IsImport) {
          return IsImport && isNewForm(Name);
        });
  });
}

bool pluginNeedsOurs(const char *Path) {
  const DynamicSymbols Plugin(Path);
  return Plugin.mentions("libmemprof_rt.so") &&
         !Plugin.mentions("libstdc++.so") && !Plugin.mentions("libc++") &&
         Plugin.importsNewOrDelete();
}

void findSymbols() {
  for (size_t Form = 0; Form < NewFormCount; ++Form) {
    Dl_info Info;
    if (void *Found = nullptr;
        dladdr1(newHook(Form), &Info, &Found, RTLD_DL_SYMENT) && Found)
      storeRelaxed(Symbols[Form], static_cast<Elf64_Sym *>(Found));
  }
}

/// The table is in the first segment, which some linkers also put code in.
bool setBinding(unsigned char Binding) {
  const auto *Self = &OwnHeader;
  const auto *First = reinterpret_cast<const Elf64_Phdr *>(
      reinterpret_cast<const char *>(Self) + Self->e_phoff);
  while (First->p_type != PT_LOAD)
    ++First;
  if (reinterpret_cast<uintptr_t>(Symbols[0]) -
          reinterpret_cast<uintptr_t>(Self) >=
      First->p_memsz)
    return false;
  const int Usual = PROT_READ | (First->p_flags & PF_X ? PROT_EXEC : 0);
  if (systemCall(SYS_mprotect, Self, First->p_memsz, Usual | PROT_WRITE) != 0)
    return false;
  for (Elf64_Sym *Symbol : Symbols)
    if (Symbol)
      Symbol->st_info = ELF64_ST_INFO(Binding, STT_FUNC);
  systemCall(SYS_mprotect, Self, First->p_memsz, Usual);
  return true;
}

} // namespace

void adjustNewExportsFor(const char *Path) {
  const uint32_t Before = loadAcquire(State);
  if (Before == KeptForGood)
    return;
  const BusyScope Running;
  const bool MustKeep = (Before == Undecided &&
                         (hasOtherOperatorNew() || loadedCodeMayNeedOurs())) ||
                        pluginNeedsOurs(Path);
  if (Before == Undecided && !MustKeep)
    findSymbols();

  const RuntimeLock Locked;
  if (MustKeep) {
    if (State == Hidden)
      setBinding(STB_WEAK);
    storeRelease(State, KeptForGood);
  } else if (State == Undecided) {
    storeRelease(State, setBinding(STB_LOCAL) ? Hidden : KeptForGood);
    if (State != Hidden)
      warnAloud("a C++ plugin gets the profiler's operator new in place of any "
                "of its own; link such a plugin with -Wl,-Bsymbolic-functions");
  }
}

} // namespace mprof::rt
