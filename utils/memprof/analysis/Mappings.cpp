//===- Mappings.cpp - The program's mappings, kind by kind ----------------===//

#include "analysis/Mappings.h"

#include <algorithm>

namespace mprof {

MappingKind mappingKindOf(const Profile &P, const Record &R) {
  const LabelSet &Labels = P.LabelSets[R.Labels];
  const auto Own = std::ranges::lower_bound(
      Labels, std::string_view(format::MappingLabel), {}, &Label::Key);
  if (Own != Labels.end() && Own->Key == format::MappingLabel)
    for (size_t At = 0; At < MappingKindNames.size(); ++At)
      if (Own->Value == MappingKindNames[At])
        return static_cast<MappingKind>(At);
  return MappingKind::Other;
}

std::vector<MappingShare> splitMappings(const Profile &P) {
  std::array<Counts, MappingKindNames.size()> Sums;
  for (const Record &R : P.Records)
    if (P.Allocators[R.Allocator].isMappings())
      Sums[static_cast<size_t>(mappingKindOf(P, R))] += R.Figures;
  std::vector<MappingShare> Shares;
  for (size_t At = 0; At < Sums.size(); ++At)
    if (Sums[At].Allocated.Calls != 0)
      Shares.push_back({static_cast<MappingKind>(At), Sums[At]});
  return Shares;
}

} // namespace mprof
