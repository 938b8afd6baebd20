//===- RangeClaims.h - Address ranges, each with one use --------*- C++ -*-===//

#ifndef MEMPROF_TOOL_CAPTURE_RANGECLAIMS_H
#define MEMPROF_TOOL_CAPTURE_RANGECLAIMS_H

#include "target/Target.h"

#include <algorithm>
#include <map>

namespace mprof {

/// The first claim to an address stands.
template <class Use> class RangeClaims {
public:
  struct Claim : AddressRange {
    Use For;
  };

  void claim(AddressRange Range, const Use &For) {
    for (const AddressRange &Gap : gapsIn(Range))
      ByEnd.emplace(Gap.End, Claim{Gap, For});
  }

  std::vector<AddressRange> gapsIn(AddressRange Range) const {
    std::vector<AddressRange> Gaps;
    forEachIn(Range, [&](const Claim &Taken) {
      if (Range.Start < Taken.Start)
        Gaps.push_back({Range.Start, Taken.Start});
      Range.Start = Taken.End;
    });
    if (Range.Start < Range.End)
      Gaps.push_back(Range);
    return Gaps;
  }

  /// Shows what is claimed of `Range`, by address.
  void forEachIn(AddressRange Range, auto Visit) const {
    if (Range.Start >= Range.End)
      return;
    for (auto At = ByEnd.upper_bound(Range.Start);
         At != ByEnd.end() && At->second.Start < Range.End; ++At)
      Visit(Claim{{std::max(Range.Start, At->second.Start),
                   std::min(Range.End, At->second.End)},
                  At->second.For});
  }

private:
  std::map<uint64_t, Claim> ByEnd;
};

} // namespace mprof

#endif // MEMPROF_TOOL_CAPTURE_RANGECLAIMS_H
