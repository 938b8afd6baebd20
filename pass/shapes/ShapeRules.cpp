//===- ShapeRules.cpp - The shape of a class that has a row ---------------===//

#include "shapes/ShapeFinder.h"

#include "ast/TypeCatalog.h"

using namespace clang;

namespace mprof::frontend {
namespace {

/// `Flag` is a number, or a bit-field of one bit.
Guard guardOnFlag(const ASTContext &Context, const FoundMember &Flag,
                  int32_t Absent) {
  const uint32_t Mask =
      Flag.IsBitField ? 1U << Flag.OffsetBits % 8
                      : llvm::maskTrailingOnes<uint32_t>(std::min<unsigned>(
                            Context.getTypeSize(Flag.Type), 32));
  return {Flag.offset(), Mask, Absent & Mask, /*IsNegated=*/true};
}

/// A deleter may have pointers too, so one to the element comes first.
const FoundMember &owningPointer(const ASTContext &Context, QualType Class,
                                 ArrayRef<FoundMember> Pointers) {
  const SmallVector<QualType> Arguments = typeArgumentsOf(Class);
  if (!Arguments.empty() && !Arguments[0].isNull())
    for (const FoundMember &Pointer : Pointers)
      if (Context.hasSameUnqualifiedType(
              Context.getBaseElementType(Pointer.Type->getPointeeType()),
              Context.getBaseElementType(Arguments[0])))
        return Pointer;
  return Pointers.front();
}

/// Makes `Array` end where `Count` says, if there is such a member.
void limitByCount(const ASTContext &Context,
                  const std::optional<FoundMember> &Count, bool IsTagged,
                  DraftPart &Array) {
  if (!Count || Count->IsBitField || !Count->Type->isIntegerType())
    return;
  Array.Used = IsTagged ? Usage::TaggedCount : Usage::Count;
  Array.UsedAt = Count->offset();
  Array.UnitBytes = static_cast<uint32_t>(Context.getTypeSize(Count->Type) / 8);
}

/// Unlike `ShapeDraft::embed`, it keeps the array's usage.
void embedArray(const ShapeDraft *Element, DraftPart Array, ShapeDraft &Into) {
  if (!Element)
    return;
  Array.Kind = PartKind::Embedded;
  Array.Of = {Element};
  Into.Parts.push_back(std::move(Array));
}

} // namespace

/// Returns whether the class has the rule's member.
bool ShapeFinder::addByRule(QualType Class, const MemberRule &Rule,
                            ShapeDraft &Into) {
  const std::optional<FoundMember> Member =
      Rule.Path.empty() ? FoundMember{Class}
                        : findMember(Context, Class, Rule.Path);
  if (Rule.Role == MemberRole::None || !Member)
    return false;
  DraftPart Part = {.Offset = Member->offset()};
  if (const auto Flag = findMember(Context, Class, Rule.When))
    Part.When = guardOnFlag(Context, *Flag, Rule.Absent);
  if (Part.When && Rule.IsTagged)
    Part.When->Mask = 1;
  const QualType Named = findType(Context, Class, Rule.Of);
  const SmallVector<QualType> Arguments = typeArgumentsOf(Class);

  switch (Rule.Role) {
  case MemberRole::Words:
    addWords(Member->Type, Part, Into);
    break;
  case MemberRole::Value:
    addObject(Member->Type, Part, Into);
    break;
  case MemberRole::Storage: {
    const QualType Stored =
        Rule.Of.empty() ? findType(Context, Class, "0") : Named;
    if (elementTypeOf(Context, Stored).isNull() ||
        sizeOf(Stored) > sizeOf(Member->Type))
      return false;
    Part.Offset +=
        llvm::alignDown(sizeOf(Member->Type) - sizeOf(Stored),
                        Context.getTypeAlignInChars(Stored).getQuantity());
    addObject(Stored, Part, Into);
    break;
  }
  case MemberRole::Inline:
  case MemberRole::Tail:
    addElements(Class, Rule, *Member, Part, Into);
    break;
  case MemberRole::BTreeNode:
    addBTreeNode(Class, Named, Into);
    break;
  case MemberRole::Alternatives:
    if (!Part.When)
      return false;
    Part.When->IsNegated = false;
    for (const auto [Index, Alternative] : llvm::enumerate(Arguments)) {
      Part.When->Value = static_cast<uint32_t>(Index);
      addObject(Alternative, Part, Into);
    }
    break;
  case MemberRole::Links:
    for (const FoundMember &Pointer : pointersIn(Context, *Member))
      Into.Parts.push_back({PartKind::Link, Pointer.offset()});
    break;
  default:
    if (const auto Pointers = pointersIn(Context, *Member); !Pointers.empty())
      addOwner(Class, Rule, owningPointer(Context, Class, Pointers), Part,
               Into);
    else if (!Named.isNull() && sizeOf(Member->Type) >= sizeof(void *))
      addOwner(Class, Rule, {Context.VoidPtrTy, Member->OffsetBits}, Part,
               Into);
  }
  return true;
}

void ShapeFinder::addOwner(QualType Class, const MemberRule &Rule,
                           const FoundMember &Pointer, DraftPart Part,
                           ShapeDraft &Into) {
  const QualType Pointee = Pointer.Type->getPointeeType();
  const QualType Named = findType(Context, Class, Rule.Of);
  Part.Kind = PartKind::Owner;
  Part.Offset = Pointer.offset();
  Part.IsInRing = Rule.Role == MemberRole::RingNode;
  Part.IsTwin = Rule.Role == MemberRole::Counter;
  Part.MayPointInward = Rule.Role == MemberRole::Node;
  if (Rule.Role == MemberRole::Owner)
    Part.Of = targetOf(Pointee);
  if (Rule.Role == MemberRole::Elements)
    Part.Of = targetOf(Named.isNull() ? Pointee : Named);
  if (Rule.Role == MemberRole::Chunks && Pointee->isPointerType())
    Part.Of = {
        shapeOfOwner(Named.isNull() ? Pointee->getPointeeType() : Named)};
  if (Rule.Role == MemberRole::Boxes)
    Part.Of = {shapeOfBoxes(Pointee, Rule, Named)};
  else if (!Rule.Limit.empty())
    noteUsage(Class, Rule, Pointee, Part);
  else if (Rule.Role == MemberRole::Elements || Rule.Role == MemberRole::Chunks)
    noteArray(Class, Rule, Part);
  Into.Parts.push_back(std::move(Part));
}

void ShapeFinder::noteArray(QualType Class, const MemberRule &Rule,
                            DraftPart &Owner) const {
  const auto Used = findMember(Context, Class, Rule.Used);
  Owner.Used = Usage::Array;
  if (Used && Used->Type->isPointerType()) {
    Owner.Used = Usage::ControlBytes;
    Owner.UsedAt = Used->offset();
  }
  limitByCount(Context, Used, Rule.IsTagged, Owner);
}

void ShapeFinder::noteUsage(QualType Class, const MemberRule &Rule,
                            QualType Element, DraftPart &Owner) const {
  const auto Used = findMember(Context, Class, Rule.Used);
  const auto Limit = findMember(Context, Class, Rule.Limit);
  if (!Used || !Limit || Used->IsBitField ||
      sizeOf(Used->Type) != sizeof(void *))
    return;
  Owner.UsedAt = Used->offset();
  Owner.LimitAt = Limit->offset();
  if (Used->Type->isIntegerType() && !Element->isIncompleteType()) {
    Owner.Used = Usage::Length;
    Owner.UnitBytes = static_cast<uint32_t>(sizeOf(Element));
  } else if (Used->Type->isPointerType() && Rule.Role == MemberRole::Chunks) {
    // libc++'s two pointers are a range. libstdc++'s are in two iterators, and
    // the second one's chunk is in use too.
    Owner.Used = Usage::Window;
    Owner.UnitBytes =
        Owner.LimitAt == Owner.UsedAt + sizeof(void *) ? 0 : sizeof(void *);
  } else if (Used->Type->isPointerType()) {
    Owner.Used = Usage::EndPointers;
  }
}

const ShapeDraft *ShapeFinder::shapeOfOwner(QualType Pointee) {
  return Drafts.finish(
      {.Size = sizeof(void *),
       .IsInner = true,
       .Parts = {{.Kind = PartKind::Owner, .Of = targetOf(Pointee)}}});
}

const ShapeDraft *ShapeFinder::shapeOfBoxes(QualType Header,
                                            const MemberRule &Rule,
                                            QualType Element) {
  const auto Words = findMember(Context, Header, Rule.Limit);
  if (!Words || Element.isNull())
    return nullptr;
  DraftPart Array = {.Offset = Words->offset(), .Count = 0};
  limitByCount(Context, findMember(Context, Header, Rule.Used), false, Array);
  if (const auto First = findMember(Context, Header, "begin");
      First && Array.Used == Usage::Count) {
    Array.Used = Usage::Range;
    Array.LimitAt = First->offset();
  }
  // Only its traits say whether a small class of the user's is in the word.
  const bool IsSmall =
      !Element->isIncompleteType() && sizeOf(Element) <= sizeof(void *);
  const bool IsInWord = IsSmall && sizeOf(Element) == sizeof(void *) &&
                        (Element->isPointerType() ||
                         (containerOf(Element) &&
                          !Element->getAsRecordDecl()->isInStdNamespace()));
  ShapeDraft Draft = {.Size = Array.Offset, .HasTail = true, .IsInner = true};
  if (IsInWord || !IsSmall || Element->isRecordType())
    embedArray(IsInWord ? shapeOf(Element, AsMember) : shapeOfOwner(Element),
               Array, Draft);
  return Drafts.finish(std::move(Draft));
}

/// Elements in the bytes of `Member`, or after them.
void ShapeFinder::addElements(QualType Class, const MemberRule &Rule,
                              const FoundMember &Member, DraftPart Array,
                              ShapeDraft &Into) {
  const QualType Element =
      elementTypeOf(Context, findType(Context, Class, Rule.Of));
  if (Element.isNull())
    return;
  limitByCount(Context, findMember(Context, Class, Rule.Used), Rule.IsTagged,
               Array);
  if (Rule.Role == MemberRole::Tail) {
    Array.Count = 0;
    Array.Offset = Into.Size = llvm::alignTo(
        Into.Size, Context.getTypeAlignInChars(Element).getQuantity());
    Into.HasTail = Into.IsInner = true;
  } else {
    Array.Count = sizeOf(Member.Type) / sizeOf(Element);
    if (Array.Count == 0)
      return;
    if (const auto Capacity = findMember(Context, Class, Rule.Limit))
      Array.When =
          guardOnFlag(Context, *Capacity, static_cast<int32_t>(Array.Count));
    if (Array.When)
      Array.When->IsNegated = false;
  }
  embedArray(shapeOf(Element, AsMember), std::move(Array), Into);
}

/// A node has its parent, four numbers of which the third is its length, its
/// slots, and unless it is a leaf one more child than that.
void ShapeFinder::addBTreeNode(QualType Class, QualType Slot,
                               ShapeDraft &Into) {
  const QualType Number = findType(Context, Class, "field_type");
  const std::optional<uint64_t> Slots =
      findConstant(Context, Class, "kNodeSlots");
  // With a sanitizer, it has one more field.
  if (Number.isNull() || elementTypeOf(Context, Slot).isNull() || !Slots ||
      !Context.getLangOpts().Sanitize.empty())
    return;
  constexpr uint64_t Word = sizeof(void *);
  DraftPart Array = {
      .Offset = llvm::alignTo(Word + 4 * sizeOf(Number),
                              Context.getTypeAlignInChars(Slot).getQuantity()),
      .Count = *Slots};
  limitByCount(Context, FoundMember{Number, 8 * (Word + 2 * sizeOf(Number))},
               false, Array);
  Into.Parts.push_back({PartKind::Link});
  embedArray(shapeOf(Slot, AsMember), Array, Into);

  const uint64_t FirstChild =
      llvm::alignTo(Array.Offset + *Slots * sizeOf(Slot), Word);
  Into.Parts.push_back({PartKind::Owner, FirstChild});
  Array.Offset = Into.Size = FirstChild + Word;
  Array.Count = 0;
  Into.HasTail = true;
  embedArray(shapeOfOwner(Context.VoidTy), Array, Into);
}

} // namespace mprof::frontend
