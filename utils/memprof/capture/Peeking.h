//===- Peeking.h - Small reads of a target ----------------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_CAPTURE_PEEKING_H
#define MEMPROF_TOOL_CAPTURE_PEEKING_H

#include "target/Ranges.h"

#include <unordered_set>
#include <utility>

namespace mprof {

/// No process has memory from here on, and sums of such numbers cannot wrap.
inline constexpr uint64_t AddressLimit = uint64_t{1} << 60;

/// Empty if either number is absurd.
inline AddressRange rangeAt(uint64_t Start, uint64_t Bytes) {
  if (Start >= AddressLimit || Bytes >= AddressLimit)
    return {};
  return {Start, Start + Bytes};
}

inline AddressRange pagesOf(AddressRange Range, uint64_t PageBytes) {
  if (Range.Start >= Range.End)
    return {};
  return {Range.Start & -PageBytes, (Range.End + PageBytes - 1) & -PageBytes};
}

/// The one of `Sorted`, which are disjoint ranges, that has `Address`, or null.
template <class List>
const auto *rangeHolding(const List &Sorted, uint64_t Address) {
  const auto Found = overlapping(Sorted, rangeAt(Address, 1));
  return Found.empty() ? nullptr : &Found.front();
}

inline bool mapsFile(const MemoryArea &Area) {
  return Area.Name.starts_with('/');
}

/// All zero if it cannot be read.
template <class Value = uint64_t>
Value peek(const Target &From, uint64_t Address) {
  Value Read = {};
  if (Address == 0 || Address >= AddressLimit ||
      !From.read(Address, {reinterpret_cast<char *>(&Read), sizeof Read}))
    return {};
  return Read;
}

/// As many as `Count`, up to the end of the area. None if that cannot be read.
template <class Value = uint64_t>
std::vector<Value> peekArray(const Target &From, uint64_t Address,
                             uint64_t Count) {
  const MemoryArea *Area = rangeHolding(From.areas(), Address);
  std::vector<Value> Read(
      Area ? std::min(Count, (Area->End - Address) / sizeof(Value)) : 0);
  if (Read.empty() ||
      !From.read(Address, {reinterpret_cast<char *>(Read.data()),
                           Read.size() * sizeof(Value)}))
    return {};
  return Read;
}

/// `Visit` returns the address of the next node. The walk ends at null, and at
/// a node that it has seen.
void walkList(uint64_t First, auto Visit) {
  std::unordered_set<uint64_t> Seen;
  for (uint64_t At = First;
       At != 0 && At < AddressLimit && Seen.insert(At).second;)
    At = Visit(At);
}

} // namespace mprof

#endif // MEMPROF_TOOL_CAPTURE_PEEKING_H
