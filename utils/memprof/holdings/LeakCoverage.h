//===- LeakCoverage.h - Where leaks could have gone unseen ------*- C++ -*-===//

#ifndef MEMPROF_TOOL_HOLDINGS_LEAKCOVERAGE_H
#define MEMPROF_TOOL_HOLDINGS_LEAKCOVERAGE_H

#include "holdings/HoldingSelection.h"

namespace mprof {

/// Sentences for the user.
struct LeakCoverage {
  /// With any of these, the scans can show a leak but cannot rule one out.
  std::vector<std::string> Gaps;
  /// What no check at exit could have seen, or the user did not ask for.
  std::vector<std::string> Notes;

  /// For an answer that would otherwise be that all is well.
  void requireNoGap() const;
};

LeakCoverage findLeakCoverage(const HoldingSelection &Chosen);

} // namespace mprof

#endif // MEMPROF_TOOL_HOLDINGS_LEAKCOVERAGE_H
