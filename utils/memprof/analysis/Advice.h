//===- Advice.h - Finds changes that would save memory or calls -*- C++ -*-===//

#ifndef MEMPROF_TOOL_ANALYSIS_ADVICE_H
#define MEMPROF_TOOL_ANALYSIS_ADVICE_H

#include "analysis/Selection.h"
#include "model/Layout.h"

#include <variant>

namespace mprof {

/// The type's members would take less room in another order.
struct Padding {
  FieldOrder Order;
  uint64_t Objects = 0; ///< At the peak, those inside nodes included.
};

/// Buffers are outgrown and replaced by larger ones.
struct Regrowth {
  uint64_t FirstSize = 0, LastSize = 0;
  uint64_t OutgrownBytes = 0;
  bool InContainer = false; ///< Else only the ladder of sizes suggests it.
};

/// Blocks are freed before their thread allocates again.
struct Temporaries {
  uint64_t MeanSize = 0;
  bool AreMappings = false;
};

/// Blocks are so small that the allocator's header and rounding weigh.
struct Slack {
  uint64_t Blocks = 0, RequestedBytes = 0; ///< At the peak.
};

/// A member's vectors or strings have room that they do not use.
struct UnusedCapacity {
  std::string_view Member;
  uint64_t Buffers = 0, Bytes = 0;
};

/// A few live blocks keep pages resident that are otherwise free.
struct Pinning {
  uint64_t Blocks = 0, Bytes = 0;
};

struct Finding {
  std::variant<Padding, Regrowth, Temporaries, Slack, UnusedCapacity, Pinning>
      Detail;
  TypeId Type = UnknownType;
  LocationId Site = 0;
  /// One of these is zero. The bytes are those at the peak, or in a scan.
  uint64_t SavedBytes = 0, SavedCalls = 0;
};

/// Those that save bytes, then those that save calls; the largest first. What
/// takes a scan is in holdings/Waste.h.
std::vector<Finding> findSavings(const Selection &S);

} // namespace mprof

#endif // MEMPROF_TOOL_ANALYSIS_ADVICE_H
