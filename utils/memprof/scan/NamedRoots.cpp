//===- NamedRoots.cpp - The roots, cut into variables ---------------------===//

#include "scan/NamedRoots.h"

#include <algorithm>

namespace mprof {

static std::string nameOfRange(const RootRange &Root, const Capture &From) {
  switch (Root.Kind) {
  case RootKind::Stack:
    return std::string(StackRoot);
  case RootKind::Mapping:
    return std::string(MappingRoot);
  case RootKind::Inherited:
    return std::string(InheritedRoot);
  default:
    return '[' + From.Modules[Root.Module].Name + ']';
  }
}

std::vector<NamedRoot> nameRoots(const Capture &From,
                                 const ShapeCatalog &Catalog) {
  std::vector<NamedRoot> Variables, Rest;
  for (const RootRange &Root : From.Roots) {
    const auto AddUnnamed = [&](AddressRange Range) {
      if (Range.Start < Range.End)
        Rest.push_back(
            {{Range, Root.Kind, Root.Module}, nameOfRange(Root, From)});
    };
    std::span<const Variable> Known;
    uint64_t Origin = 0;
    if (Root.Kind == RootKind::ModuleData) {
      Known = Catalog.variablesOf(Root.Module).Globals;
    } else if (Root.Kind == RootKind::ThreadLocal) {
      Known = Catalog.variablesOf(Root.Module).ThreadLocals;
      Origin = Root.Start;
    }

    uint64_t Done = Root.Start;
    const auto EndOf = [&](const Variable &V) { return Origin + V.Where.End; };
    for (auto V = std::ranges::upper_bound(Known, Done, {}, EndOf);
         V != Known.end() && Origin + V->Where.Start < Root.End; ++V) {
      const uint64_t Base = Origin + V->Where.Start;
      const AddressRange Part = {std::max(Base, Done),
                                 std::min(EndOf(*V), Root.End)};
      AddUnnamed({Done, Part.Start});
      Variables.push_back(
          {{Part, Root.Kind, Root.Module}, V->Name, V->Of, Base});
      Done = Part.End;
    }
    AddUnnamed({Done, Root.End});
  }
  Variables.insert(Variables.end(), Rest.begin(), Rest.end());
  return Variables;
}

} // namespace mprof
