//===- Ranking.h - Groups records, largest first ----------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_ANALYSIS_RANKING_H
#define MEMPROF_TOOL_ANALYSIS_RANKING_H

#include "analysis/Selection.h"
#include "model/Metric.h"

namespace mprof {

enum class Dimension : uint8_t {
  Type,
  Stack,
  Site,
  Function,
  Library,
  Size,
  Label,
  Process
};

/// As typed on the command line, in the order of Dimension.
inline constexpr std::array<std::string_view, 8> DimensionNames = {
    "type", "stack", "site", "function", "library", "size", "label", "process"};

constexpr std::string_view nameOf(Dimension D) {
  return DimensionNames[static_cast<size_t>(D)];
}

/// `types`, `processes`.
inline std::string pluralOf(Dimension D) {
  if (D == Dimension::Library)
    return "libraries";
  return std::string(nameOf(D)) + (D == Dimension::Process ? "es" : "s");
}

struct Group {
  /// By dimension: a TypeId, a node of Selection::stacks, a LocationId, a
  /// FunctionId, a LocationId in the library, a size class, a LabelSetId or one
  /// for Profile::processOf.
  uint32_t Key = 0;
  Counts Sum;
  std::vector<TypeId> Types; ///< Of its blocks, largest first.
  /// The function that was not rebuilt and made all of its blocks, or zero.
  FunctionId Callee = 0;
  bool IsLibraryPool = true; ///< All of it.
};

struct Ranking {
  Dimension By = Dimension::Type;
  Metric Order = Metric::Peak;
  std::vector<Group> Top;
  size_t RestCount = 0; ///< The groups past the limit.
  Counts Rest;
};

/// `Records` are some of the selection's. A `Limit` of zero is none. Ranked by
/// live bytes or by temporaries, groups that have none are left out.
Ranking rank(const Selection &S, const RecordList &Records, Dimension By,
             Metric Order, size_t Limit);

/// Groups by the innermost frame those blocks that code which was not rebuilt
/// asked for. Its keys are LocationIds.
Ranking rankInsideLibraries(const Selection &S, Metric Order, size_t Limit);

} // namespace mprof

#endif // MEMPROF_TOOL_ANALYSIS_RANKING_H
