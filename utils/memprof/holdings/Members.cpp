//===- Members.cpp - Holdings summed by the member that has them ----------===//

#include "holdings/Members.h"

#include "analysis/Comparison.h"

#include "llvm/ADT/StringMap.h"

#include <algorithm>

namespace mprof {

bool isNamedStep(std::string_view Step) {
  // `(anonymous namespace)::cache` starts with a bracket, but ends in a name.
  return !Step.empty() && Step != OmittedSteps && Step.back() != ']' &&
         Step.back() != ')';
}

OwnerTree sumByMember(const HoldingSelection &Chosen) {
  OwnerTree Members;
  for (const Scan *In : Chosen.scans()) {
    std::vector<OwnerId> MemberOf(In->Places.size(), TopOwner);
    for (PlaceId Id = 1; Id < In->Places.size(); ++Id) {
      const Place &At = In->Places[Id];
      MemberOf[Id] = MemberOf[At.Parent] == TopOwner || isNamedStep(At.Step)
                         ? Members.childOf(TopOwner, At.Step)
                         : MemberOf[At.Parent];
    }
    Members.addHoldings(Chosen, *In, MemberOf);
  }
  Members.finish();
  return Members;
}

std::vector<MemberChange> compareMembers(const HoldingSelection &Old,
                                         const HoldingSelection &New) {
  std::vector<MemberChange> Changes;
  llvm::StringMap<size_t> Index;
  const auto Add = [&](const HoldingSelection &Chosen,
                       Amount MemberChange::*Which) {
    const OwnerTree Members = sumByMember(Chosen);
    for (const OwnerId Id : Members.top().Children) {
      const Owner &Member = Members[Id];
      const auto [Known, IsNew] =
          Index.try_emplace(withoutPositions(Member.Step), Changes.size());
      if (IsNew)
        Changes.push_back({Member.Step});
      Changes[Known->second].*Which += Member.Total;
    }
  };
  // The names that show are those of the new build, where it has them.
  Add(New, &MemberChange::New);
  Add(Old, &MemberChange::Old);
  std::erase_if(Changes, [](const MemberChange &C) { return C.size() == 0; });
  std::ranges::stable_sort(Changes, std::greater(), &MemberChange::size);
  return Changes;
}

} // namespace mprof
