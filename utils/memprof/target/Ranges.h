//===- Ranges.h - Parts of memory and of files ------------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_TARGET_RANGES_H
#define MEMPROF_TOOL_TARGET_RANGES_H

#include "target/Target.h"

#include <algorithm>

namespace mprof {

inline constexpr uint64_t SmallestPage = 4096;

/// Those of `Sorted`, which are disjoint ranges, that meet `Range`.
template <class List> auto overlapping(const List &Sorted, AddressRange Range) {
  const auto First = std::ranges::partition_point(
      Sorted, [&](const AddressRange &R) { return R.End <= Range.Start; });
  const auto Last =
      std::partition_point(First, Sorted.end(), [&](const AddressRange &R) {
        return R.Start < Range.End && Range.Start < Range.End;
      });
  return std::span(First, Last);
}

/// What two ranges that meet have in common.
inline AddressRange commonPart(AddressRange A, AddressRange B) {
  return {std::max(A.Start, B.Start), std::min(A.End, B.End)};
}

/// Adds a range that starts no earlier than the last, joining them if it can.
void appendRange(std::vector<AddressRange> &Sorted, AddressRange Next);

/// The pages that `Sorted` touches.
std::vector<AddressRange> wholePages(std::span<const AddressRange> Sorted,
                                     uint64_t PageBytes);

/// How many bytes were read before the file's end or an error.
size_t readFileAt(int Descriptor, uint64_t Offset, std::span<char> Into);

} // namespace mprof

#endif // MEMPROF_TOOL_TARGET_RANGES_H
