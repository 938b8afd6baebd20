//===- ElfFile.h - The sections and symbols of a module ---------*- C++ -*-===//
//
// Nothing in the file is trusted. What is wrong with it is thrown as a Failure.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_SHAPES_ELFFILE_H
#define MEMPROF_TOOL_SHAPES_ELFFILE_H

#include "capture/Capture.h"
#include "file/InputFile.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <elf.h>
#include <string_view>
#include <vector>

namespace mprof {

struct DataSymbol {
  std::string Name;
  uint64_t Value = 0; ///< An address in the file, or an offset in PT_TLS.
  uint64_t Size = 0;
  bool IsThreadLocal = false, IsLocal = false;
};

class ElfFile {
public:
  /// Many symbols can share one long name, so a longer one is left out.
  static constexpr size_t MaxSymbolLength = 4096;

  /// Fails also if the file is not the build that the process loaded.
  explicit ElfFile(const LoadedModule &Module);

  /// Those that it defines, from .symtab, or else from .dynsym.
  void forEachSymbol(
      llvm::function_ref<void(std::string_view Name, const Elf64_Sym &)> Visit)
      const;
  /// Those in writable sections.
  std::vector<DataSymbol> dataSymbols() const;

  std::vector<Elf64_Shdr> sectionsNamed(std::string_view Name) const;
  std::string contentsOf(const Elf64_Shdr &Section) const;

private:
  template <class T> std::vector<T> read(uint64_t Offset, uint64_t Count) const;
  const Elf64_Shdr &section(uint64_t Index) const;
  /// Empty if it has none.
  std::string buildId() const;

  InputFile File;
  Elf64_Ehdr Header = {};
  std::vector<Elf64_Shdr> Sections;
  std::string SectionNames;
};

} // namespace mprof

#endif // MEMPROF_TOOL_SHAPES_ELFFILE_H
