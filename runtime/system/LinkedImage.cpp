//===- LinkedImage.cpp - A loaded module's symbols and imports ------------===//

#include "system/LinkedImage.h"

#include "support/Memory.h"
#include "support/Support.h"
#include "support/SystemCall.h"

#include <string.h>
#include <sys/mman.h>

#include <algorithm>

namespace mprof::rt {

namespace {

/// The parts of a DT_GNU_HASH table.
struct GnuHashTable {
  explicit GnuHashTable(const uint32_t *Words)
      : FirstHashed(Words[1]),
        Filter(reinterpret_cast<const uint64_t *>(Words + 4), Words[2]),
        Buckets(
            reinterpret_cast<const uint32_t *>(Filter.data() + Filter.size()),
            Words[0]) {}

  /// A symbol's hash. Its low bit marks the end of a chain.
  uint32_t listedFor(uint32_t Symbol) const {
    return Buckets.data()[Buckets.size() + Symbol - FirstHashed];
  }

  uint32_t FirstHashed;
  std::span<const uint64_t> Filter;
  std::span<const uint32_t> Buckets;
};

} // namespace

LinkedImage::LinkedImage(const dl_phdr_info &Loaded) : Loaded(Loaded) {
  for (const Elf64_Phdr &Part : std::span(Loaded.dlpi_phdr, Loaded.dlpi_phnum))
    if (Part.p_type == PT_DYNAMIC)
      readTables(reinterpret_cast<const Elf64_Dyn *>(base() + Part.p_vaddr));
}

LinkedImage::LinkedImage(const link_map &Link) {
  Loaded.dlpi_addr = Link.l_addr;
  Loaded.dlpi_name = Link.l_name;
  if (Link.l_ld)
    readTables(Link.l_ld);
}

void LinkedImage::readTables(const Elf64_Dyn *Entry) {
  uintptr_t Tags[DT_NUM] = {}, GnuHashTag = 0, RelativeCount = 0;
  for (; Entry->d_tag != DT_NULL; ++Entry) {
    if (Entry->d_tag > 0 && Entry->d_tag < DT_NUM)
      Tags[Entry->d_tag] = Entry->d_un.d_val;
    else if (Entry->d_tag == DT_GNU_HASH)
      GnuHashTag = Entry->d_un.d_val;
    else if (Entry->d_tag == DT_RELACOUNT)
      RelativeCount = Entry->d_un.d_val;
  }
  // The loader makes these addresses absolute only where it can write to them.
  const auto Absolute = [this](uintptr_t Address) {
    return Address + (Address && Address < base() ? base() : 0);
  };
  const auto Relocations = [&](int Start, int Bytes) {
    return std::span(
        reinterpret_cast<const Elf64_Rela *>(Absolute(Tags[Start])),
        Tags[Bytes] / sizeof(Elf64_Rela));
  };
  Symbols = reinterpret_cast<Elf64_Sym *>(Absolute(Tags[DT_SYMTAB]));
  Names = reinterpret_cast<const char *>(Absolute(Tags[DT_STRTAB]));
  GnuHash = reinterpret_cast<const uint32_t *>(Absolute(GnuHashTag));
  OldHash = reinterpret_cast<const uint32_t *>(Absolute(Tags[DT_HASH]));
  Calls = Relocations(DT_JMPREL, DT_PLTRELSZ);
  Others = Relocations(DT_RELA, DT_RELASZ);
  // Those that name no symbol come first, and are by far the most.
  Others = Others.subspan(std::min<size_t>(RelativeCount, Others.size()));
}

bool LinkedImage::isFunction(const Elf64_Sym &Symbol, const char *Name) const {
  return isFunction(Symbol) && strcmp(nameOf(Symbol), Name) == 0;
}

size_t LinkedImage::countSymbols() const {
  if (!GnuHash)
    return OldHash ? OldHash[1] : 0;
  const GnuHashTable Table(GnuHash);
  uint32_t Last = Table.Buckets.empty() ? 0 : std::ranges::max(Table.Buckets);
  while (Last && !(Table.listedFor(Last) & 1))
    ++Last;
  return Last + 1;
}

Elf64_Sym *LinkedImage::findFunction(const char *Name, uint32_t Hash) const {
  if (!GnuHash) {
    for (Elf64_Sym &Symbol : std::span(Symbols, countSymbols()))
      if (isFunction(Symbol, Name))
        return &Symbol;
    return nullptr;
  }
  const GnuHashTable Table(GnuHash);
  if (Table.Buckets.empty() ||
      !(Table.Filter[Hash / 64 & (Table.Filter.size() - 1)] >> Hash % 64 & 1))
    return nullptr;
  for (uint32_t At = Table.Buckets[Hash % Table.Buckets.size()]; At; ++At) {
    const uint32_t Listed = Table.listedFor(At);
    if ((Listed | 1) == (Hash | 1) && isFunction(Symbols[At], Name))
      return &Symbols[At];
    if (Listed & 1)
      break;
  }
  return nullptr;
}

const Elf64_Phdr *LinkedImage::segmentOf(const void *Address) const {
  const uintptr_t Offset = reinterpret_cast<uintptr_t>(Address) - base();
  for (const Elf64_Phdr &Part : std::span(Loaded.dlpi_phdr, Loaded.dlpi_phnum))
    if (Part.p_type == PT_LOAD && Offset - Part.p_vaddr < Part.p_memsz)
      return &Part;
  return nullptr;
}

int LinkedImage::protectionOf(const void *Address) const {
  const uintptr_t Offset = reinterpret_cast<uintptr_t>(Address) - base();
  for (const Elf64_Phdr &Part : std::span(Loaded.dlpi_phdr, Loaded.dlpi_phnum))
    if (Part.p_type == PT_GNU_RELRO && Offset >= (Part.p_vaddr & -pageSize()) &&
        Offset < ((Part.p_vaddr + Part.p_memsz) & -pageSize()))
      return PROT_READ;
  const Elf64_Word Flags = segmentOf(Address)->p_flags;
  return PROT_READ | (Flags & PF_W ? PROT_WRITE : 0) |
         (Flags & PF_X ? PROT_EXEC : 0);
}

bool LinkedImage::overwrite(void *Word, uintptr_t Value) const {
  const int Usual = protectionOf(Word);
  const auto Address = reinterpret_cast<uintptr_t>(Word);
  const auto Protect = [=](int With) {
    // A word of a packed struct may lie across two pages.
    const uintptr_t Page = Address & -pageSize();
    return Usual & PROT_WRITE ||
           systemCall(SYS_mprotect, Page, Address + sizeof Value - Page,
                      With) == 0;
  };
  if (!Protect(Usual | PROT_WRITE))
    return false;
  memcpy(Word, &Value, sizeof Value);
  Protect(Usual);
  return true;
}

} // namespace mprof::rt
