//===- RefMap.h - What a file's records turned into -------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_FILE_REFMAP_H
#define MEMPROF_TOOL_FILE_REFMAP_H

#include "memprof/profile_format.h"

#include <bit>
#include <cstdint>
#include <vector>

namespace mprof {

/// For the records of one kind. A bit for each place in the file says whether
/// one starts there, and the bits before it give its index.
template <class Value> class RefMap {
public:
  /// Records are added in file order.
  void add(uint64_t Self, Value V) {
    Words.resize(Self / 64 + 1, {0, Values.size()});
    Words.back().Starts |= uint64_t{1} << Self % 64;
    Values.push_back(V);
  }

  const Value *find(format::Ref Ref) const {
    if (Ref / 64 >= Words.size())
      return nullptr;
    const Word &W = Words[Ref / 64];
    const uint64_t Bit = uint64_t{1} << Ref % 64;
    if (!(W.Starts & Bit))
      return nullptr;
    return &Values[W.RecordsBefore + std::popcount(W.Starts & (Bit - 1))];
  }

  Value lookup(format::Ref Ref) const {
    const Value *Found = find(Ref);
    return Found ? *Found : Value();
  }

private:
  struct Word {
    uint64_t Starts, RecordsBefore;
  };

  std::vector<Word> Words;
  std::vector<Value> Values;
};

} // namespace mprof

#endif // MEMPROF_TOOL_FILE_REFMAP_H
