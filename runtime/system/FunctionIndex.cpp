//===- FunctionIndex.cpp - A module's exports, by address -----------------===//

#include "system/FunctionIndex.h"

#include "support/Memory.h"

namespace mprof::rt {
namespace {

size_t wordsFor(size_t Symbols) { return Symbols + Symbols / 4 + 1; }

} // namespace

bool FunctionIndex::hasRoomFor(const LinkedImage &Image) const {
  return Memory.size() >= wordsFor(Image.countSymbols());
}

void FunctionIndex::fill(const LinkedImage &Image) {
  const size_t Count = Image.countSymbols(), Words = wordsFor(Count);
  Heads = {};
  Longest = 0;
  if (Memory.size() < Words) {
    void *Fresh = allocateForever(Words * sizeof(uint32_t));
    if (!Fresh)
      return;
    Memory = {static_cast<uint32_t *>(Fresh), Words};
  }
  Heads = Memory.first(Words).subspan(Count);
  std::ranges::fill(Heads, 0);
  for (uint32_t At = 1; At < Count; ++At) {
    const Elf64_Sym &Symbol = Image.symbolTable()[At];
    if (!LinkedImage::isFunction(Symbol))
      continue;
    uint32_t &Head = Heads[pageOf(Symbol.st_value) % Heads.size()];
    Memory[At] = Head;
    Head = At;
    Longest = std::max<uintptr_t>(Longest, Symbol.st_size);
  }
}

} // namespace mprof::rt
