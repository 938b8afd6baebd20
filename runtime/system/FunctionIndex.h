//===- FunctionIndex.h - A module's exports, by address ---------*- C++ -*-===//
//
// Chains of symbols, by the page that each starts in. Sorting a large library's
// would stall one `malloc` for milliseconds.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_SYSTEM_FUNCTIONINDEX_H
#define MEMPROF_RUNTIME_SYSTEM_FUNCTIONINDEX_H

#include "system/LinkedImage.h"

#include <algorithm>

namespace mprof::rt {

class FunctionIndex {
public:
  /// Forgets any earlier module. Where memory has run out, it finds nothing.
  void fill(const LinkedImage &Image);

  /// Whether it has the memory to be filled from `Image`.
  bool hasRoomFor(const LinkedImage &Image) const;

  /// Shows `Visit(const char *Name)` each function that contains `Address`.
  template <class Visitor>
  void forEachNameAt(const LinkedImage &Image, uintptr_t Address,
                     Visitor Visit) const {
    if (Heads.empty())
      return;
    const uintptr_t Offset = Address - Image.base();
    const uintptr_t First = pageOf(Offset - std::min(Offset, Longest));
    const uintptr_t Pages = std::min(pageOf(Offset) - First + 1, Heads.size());
    for (uintptr_t Page = First; Page < First + Pages; ++Page)
      for (uint32_t At = Heads[Page % Heads.size()]; At; At = Memory[At])
        if (const Elf64_Sym &Symbol = Image.symbolTable()[At];
            Offset - Symbol.st_value < Symbol.st_size)
          Visit(Image.nameOf(Symbol));
  }

private:
  static uintptr_t pageOf(uintptr_t Offset) { return Offset >> 12; }

  /// For each symbol the next of its chain, and then `Heads`.
  std::span<uint32_t> Memory, Heads;
  uintptr_t Longest = 0;
};

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SYSTEM_FUNCTIONINDEX_H
