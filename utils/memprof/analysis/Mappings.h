//===- Mappings.h - The program's mappings, kind by kind --------*- C++ -*-===//

#ifndef MEMPROF_TOOL_ANALYSIS_MAPPINGS_H
#define MEMPROF_TOOL_ANALYSIS_MAPPINGS_H

#include "model/Profile.h"

#include <array>

namespace mprof {

/// `Other` has lost its label, as when the runtime had no room for more sets.
enum class MappingKind : uint8_t { Anonymous, File, Reserved, Other };

/// In the order of MappingKind.
inline constexpr std::array<std::string_view, 4> MappingKindNames = {
    format::AnonymousMapping, format::FileMapping, format::ReservedMapping,
    "other"};

/// `R` is one of the mappings' records.
MappingKind mappingKindOf(const Profile &P, const Record &R);

struct MappingShare {
  MappingKind Kind;
  Counts Sum; ///< `AtPeak` is at the peak of all the mappings together.

  std::string_view name() const {
    return MappingKindNames[static_cast<size_t>(Kind)];
  }
};

/// The kinds that the program mapped, in order.
std::vector<MappingShare> splitMappings(const Profile &P);

} // namespace mprof

#endif // MEMPROF_TOOL_ANALYSIS_MAPPINGS_H
