//===- LinkedImage.h - A loaded module's symbols and imports ----*- C++ -*-===//
//
// Reads the tables in memory, as the file may be out of reach by now.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_SYSTEM_LINKEDIMAGE_H
#define MEMPROF_RUNTIME_SYSTEM_LINKEDIMAGE_H

#include <link.h>
#include <stdint.h>

#include <span>
#include <string_view>

namespace mprof::rt {

/// As the loader has it.
constexpr uint32_t symbolHashOf(std::string_view Name) {
  uint32_t Hash = 5381;
  for (const char C : Name)
    Hash = Hash * 33 + static_cast<unsigned char>(C);
  return Hash;
}

class LinkedImage {
public:
  explicit LinkedImage(const dl_phdr_info &Loaded);
  /// Has the tables, but no segments: it holds no address, and changes no word.
  explicit LinkedImage(const link_map &Link);

  /// Empty for the executable.
  const char *path() const { return Loaded.dlpi_name; }
  uintptr_t base() const { return Loaded.dlpi_addr; }
  bool holds(const void *Address) const { return segmentOf(Address); }

  const Elf64_Sym *symbolTable() const { return Symbols; }
  /// Up to the last export. It walks the hash table.
  size_t countSymbols() const;
  const char *nameOf(const Elf64_Sym &Symbol) const {
    return Names + Symbol.st_name;
  }
  static bool isFunction(const Elf64_Sym &Symbol) {
    return Symbol.st_shndx != SHN_UNDEF &&
           ELF64_ST_TYPE(Symbol.st_info) == STT_FUNC;
  }

  /// The function that it exports under that name, or null.
  Elf64_Sym *findFunction(const char *Name, uint32_t Hash) const;

  /// Shows each word that the loader fills in by a symbol, until `Visit`
  /// returns true: `Visit(void *&Word, const char *Name, bool IsImport)`.
  template <class Visitor> bool anyReference(Visitor Visit) const {
    for (const std::span<const Elf64_Rela> Uses : {Calls, Others})
      for (const Elf64_Rela &Use : Uses) {
        const Elf64_Sym &Used = Symbols[ELF64_R_SYM(Use.r_info)];
        if (Used.st_name &&
            Visit(*reinterpret_cast<void **>(base() + Use.r_offset),
                  Names + Used.st_name, Used.st_shndx == SHN_UNDEF))
          return true;
      }
    return false;
  }

  /// Stores a word of this module, also one that is read-only.
  bool overwrite(void *Word, uintptr_t Value) const;

private:
  void readTables(const Elf64_Dyn *Entry);
  const Elf64_Phdr *segmentOf(const void *Address) const;
  int protectionOf(const void *Address) const;
  bool isFunction(const Elf64_Sym &Symbol, const char *Name) const;

  dl_phdr_info Loaded = {};
  Elf64_Sym *Symbols = nullptr;
  const char *Names = nullptr;
  const uint32_t *GnuHash = nullptr, *OldHash = nullptr;
  std::span<const Elf64_Rela> Calls, Others;
};

/// In load order, until `Visit(const dl_phdr_info &)` returns true. It holds
/// the lock on the loader's list.
template <class Visitor> bool anyLoadedObject(Visitor Visit) {
  return dl_iterate_phdr(
      [](dl_phdr_info *Info, size_t, void *Opaque) -> int {
        return (*static_cast<Visitor *>(Opaque))(*Info);
      },
      &Visit);
}

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SYSTEM_LINKEDIMAGE_H
