//===- Slots.cpp - What lies at an offset of a type -----------------------===//

#include "scan/Slots.h"

#include <algorithm>

namespace mprof {

/// Later offsets are in large arrays, and remembering each would cost more than
/// the array.
static constexpr uint64_t RememberedOffsets = 64 << 10;
/// Overlapping parts, as of nested variants, multiply.
static constexpr size_t MaxVisitsForOneOffset = 4096;

std::span<const Slot> Slots::at(const Shape &In, uint64_t Offset) {
  SlotList *Found = &Latest;
  if (Offset < RememberedOffsets) {
    const auto [Entry, IsNew] = Known.try_emplace({&In, Offset});
    Found = &Entry->second;
    if (!IsNew)
      return *Found;
  }
  Found->clear();
  VisitsLeft = MaxVisitsForOneOffset;
  collect(In, Offset, {}, *Found);
  return *Found;
}

void Slots::collect(const Shape &In, uint64_t Offset, const Slot &Outer,
                    SlotList &Into) {
  for (const Part &Member : In.Parts) {
    if (Member.Offset > Offset || VisitsLeft == 0)
      return;
    const bool IsEmbedded = Member.Kind == PartKind::Embedded;
    const uint64_t Stride = IsEmbedded ? Member.Of->Size : sizeof(uint64_t);
    uint64_t Inside = Offset - Member.Offset;
    // The last member's own flexible array goes on past the end of both.
    const bool MayGoOn = IsEmbedded && Member.Count == 1 && Offset >= In.Size &&
                         &Member == &In.Parts.back();
    if (!MayGoOn) {
      if (Member.Count != 0 && Inside / Stride >= Member.Count)
        continue;
      Inside %= Stride;
    }
    if (!IsEmbedded && Inside != 0)
      continue;

    --VisitsLeft;
    Slot Inner = {&Member,
                  AllRoutes.extend(Outer.Route, Member.Step),
                  Member.UsedAt - Offset,
                  Member.LimitAt - Offset,
                  Outer.Guards,
                  Outer.Bounds};
    if (IsEmbedded && Member.Used != Usage::Unknown)
      Inner.Bounds.push_back({&Member, (Offset - Member.Offset) / Stride,
                              Inner.UsedAt, Inner.LimitAt});
    if (Member.When)
      Inner.Guards.emplace_back(*Member.When).Offset -= Offset;
    if (IsEmbedded)
      collect(*Member.Of, Inside, Inner, Into);
    else
      Into.push_back(std::move(Inner));
  }
}

bool Slots::isPacked(const Shape &S) {
  if (const auto Found = Packed.find(&S); Found != Packed.end())
    return Found->second;
  const bool IsPacked = std::ranges::any_of(S.Parts, [&](const Part &Member) {
    return (S.Size | Member.Offset) % sizeof(uint64_t) != 0 ||
           (Member.Kind == PartKind::Embedded && isPacked(*Member.Of));
  });
  return Packed[&S] = IsPacked;
}

static const Field *namedFieldAt(const Type &T, uint64_t Offset) {
  const auto After =
      std::ranges::upper_bound(T.Fields, Offset * 8, {}, &Field::OffsetBits);
  if (After == T.Fields.begin() || T.Flags & format::Union)
    return nullptr;
  const Field &Last = After[-1];
  // A narrower member only shares its word with what an earlier block left.
  const bool Covers = Offset * 8 + 64 - Last.OffsetBits <= Last.SizeBits;
  return Covers && !Last.Name.empty() ? &Last : nullptr;
}

RouteId Slots::routeToWord(TypeId In, uint64_t Offset) {
  const Type &Outer = P.Types[In];
  const bool IsNode = Outer.Holds != UnknownType;
  const Type &Named = IsNode ? P.Types[Outer.Holds] : Outer;
  if (Named.Fields.empty() || Named.Name.starts_with("std::"))
    return NoSteps;
  const Field *Member = IsNode ? nullptr : namedFieldAt(Named, Offset);
  const auto [Found, IsNew] = WordRoutes.try_emplace({In, Member});
  if (IsNew) {
    const std::string Name(Named.Name);
    Found->second = AllRoutes.extend(
        NoSteps,
        Member ? Name + "::" + std::string(Member->Name) : '[' + Name + ']');
  }
  return Found->second;
}

} // namespace mprof
