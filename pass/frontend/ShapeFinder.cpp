//===- ShapeFinder.cpp - Where a type's pointers are ----------------------===//

#include "frontend/ShapeFinder.h"

#include "ast/Recursion.h"
#include "ast/TypeCatalog.h"

#include "clang/AST/DeclCXX.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace mprof::frontend {
namespace {

constexpr size_t MaxNameInSteps = 1024;

/// A closure's fields have no names, but what they capture does.
std::string nameOfField(const FieldDecl &Field) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Field.getParent());
  if (!Class || !Class->isLambda() ||
      Field.getFieldIndex() >= Class->capture_size())
    return Field.getNameAsString();
  const LambdaCapture &Capture = Class->captures_begin()[Field.getFieldIndex()];
  if (Capture.capturesVariable())
    return Capture.getCapturedVar()->getNameAsString();
  return Capture.capturesThis() ? "this" : "";
}

/// `state`, in `struct { ... } state;`.
const DeclaratorDecl *declaratorOf(const RecordDecl &Unnamed) {
  const auto *Next =
      dyn_cast_or_null<DeclaratorDecl>(Unnamed.getNextDeclInContext());
  if (!Next || !Next->getIdentifier())
    return nullptr;
  const Type *Element = Next->getType()->getPointeeOrArrayElementType();
  return Element->getAsRecordDecl() == &Unnamed ? Next : nullptr;
}

/// `Flag` is a number, or a bit-field of one bit.
Guard guardOnFlag(const ASTContext &Context, const FoundMember &Flag,
                  int32_t Absent) {
  const uint32_t Mask =
      Flag.IsBitField ? 1U << Flag.OffsetBits % 8
                      : llvm::maskTrailingOnes<uint32_t>(std::min<unsigned>(
                            Context.getTypeSize(Flag.Type), 32));
  return {Flag.offset(), Mask, Absent & Mask, /*IsNegated=*/true};
}

/// Only its typedef tells it from any other number.
bool isAddressAsNumber(const ASTContext &Context, QualType Type) {
  Type = Context.getBaseElementType(Type);
  while (const auto *Typedef = Type->getAs<TypedefType>()) {
    const StringRef Name = Typedef->getDecl()->getName();
    if (Name == "uintptr_t" || Name == "intptr_t")
      return Context.getTypeSize(Type) == 8 * sizeof(void *);
    Type = Typedef->desugar();
  }
  return false;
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

/// Nothing for what can have no pointer in it.
DraftTarget targetOf(const ASTContext &Context, QualType Pointee) {
  const QualType Element = Context.getBaseElementType(Pointee)
                               .getCanonicalType()
                               .getAtomicUnqualifiedType();
  if (Element->isRecordType() || Element->isPointerType())
    return {.Pointee = Element};
  return {};
}

} // namespace

uint64_t ShapeFinder::sizeOf(QualType Type) const {
  return Context.getTypeSizeInChars(Type).getQuantity();
}

const ShapeDraft *ShapeFinder::shapeOf(QualType Type, Position Where) {
  Type = Context.getBaseElementType(Type)
             .getCanonicalType()
             .getAtomicUnqualifiedType();
  const bool IsPointer = Type->isPointerType() || Type->isReferenceType();
  if (IsPointer ? Type->getPointeeType()->isFunctionType()
                : !Type->isRecordType() || Type->isIncompleteType() ||
                      Type->isDependentType() ||
                      Type->getAsRecordDecl()->isInvalidDecl())
    return nullptr;
  if (const auto Found = Known.find({Type, Where}); Found != Known.end())
    return Found->second;
  const ShapeDraft *Made = nullptr;
  recurse([&] {
    Made = Drafts.finish(IsPointer ? draftPointer(Type->getPointeeType())
                                   : draftClass(Type, Where));
  });
  return Known[{Type, Where}] = Made;
}

ShapeDraft ShapeFinder::draftPointer(QualType Pointee) {
  const Container *Row = containerOf(Pointee);
  return {.Size = sizeof(void *),
          .Parts = {Row && !Row->Buckets.empty()
                        ? DraftPart{.Kind = PartKind::Link}
                        : DraftPart{.Of = targetOf(Context, Pointee)}}};
}

ShapeDraft ShapeFinder::draftClass(QualType Type, Position Where) {
  ShapeDraft Draft = {.Size = sizeOf(Type)};
  bool HasRules = false;
  if (const Container *Row = containerOf(Type))
    for (const MemberRule &Rule : Row->Members)
      HasRules |= addByRule(Type, Rule, Draft);
  if (HasRules)
    return Draft;

  const RecordDecl &Record = *Type->getAsRecordDecl()->getDefinition();
  if (!isLibraryClass(Type))
    Draft.Name = nameInSteps(Record);
  if (const auto *Class = dyn_cast<CXXRecordDecl>(&Record))
    addBases(*Class, Where, Draft);
  addFields(Record, 0, Where == AsBlock && !Draft.Name.empty(), Draft);
  return Draft;
}

std::string ShapeFinder::nameInSteps(const RecordDecl &Record) {
  const DeclaratorDecl *Declarator =
      Record.hasNameForLinkage() ? nullptr : declaratorOf(Record);
  std::string Name;
  if (const auto *Field = dyn_cast_or_null<FieldDecl>(Declarator)) {
    const RecordDecl *Outer = Field->getParent();
    while (Outer->isAnonymousStructOrUnion() &&
           isa<RecordDecl>(Outer->getParent()))
      Outer = cast<RecordDecl>(Outer->getParent());
    Name = nameInSteps(*Outer) + "::" + Field->getNameAsString();
  } else if (Declarator) {
    Name = Names.qualifiedName(*Declarator);
  } else {
    Name = Names.qualifiedName(Record);
  }
  return Name.size() > MaxNameInSteps ? Name.substr(0, MaxNameInSteps) + "..."
                                      : Name;
}

void ShapeFinder::addBases(const CXXRecordDecl &Class, Position Where,
                           ShapeDraft &Into) {
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(&Class);
  const auto Add = [&](const CXXBaseSpecifier &Specifier) {
    const CXXRecordDecl *Base = Specifier.getType()->getAsCXXRecordDecl();
    const CharUnits Offset = Specifier.isVirtual()
                                 ? Layout.getVBaseClassOffset(Base)
                                 : Layout.getBaseClassOffset(Base);
    Into.embed(shapeOf(Specifier.getType(), AsBase),
               {.Offset = static_cast<uint64_t>(Offset.getQuantity())});
  };
  for (const CXXBaseSpecifier &Base : Class.bases())
    if (!Base.isVirtual())
      Add(Base);
  if (Where != AsBase)
    llvm::for_each(Class.vbases(), Add);
  else if (Class.getNumVBases() > 0)
    Into.Size = Layout.getNonVirtualSize().getQuantity();
}

void ShapeFinder::addFields(const RecordDecl &Record, uint64_t Start,
                            bool IsAtEnd, ShapeDraft &Into) {
  ShapeDraft Overlapping = {.Name = Into.Name};
  ShapeDraft &Members = Record.isUnion() ? Overlapping : Into;
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(&Record);
  for (const FieldDecl *Field : Record.fields()) {
    const QualType Type = Field->getType();
    const unsigned Index = Field->getFieldIndex();
    const uint64_t Offset = Start + Layout.getFieldOffset(Index) / 8;
    const bool IsLast =
        IsAtEnd && !Record.isUnion() && Index + 1 == Layout.getFieldCount();
    if (Field->isAnonymousStructOrUnion()) {
      addFields(*Type->getAsRecordDecl()->getDefinition(), Offset, IsLast,
                Members);
      continue;
    }
    DraftPart Where = {.Offset = Offset,
                       .Step = Into.Name.empty() ? "" : nameOfField(*Field)};
    const RecordDecl *Inner = Type->getAsRecordDecl();
    const ConstantArrayType *Array = Context.getAsConstantArrayType(Type);
    if (IsLast && (Type->isIncompleteArrayType() ||
                   (Array && Array->getZExtSize() <= 1))) {
      Into.HasTail = true;
      Where.Count = 0;
      Into.embed(shapeOf(Type, AsMember), std::move(Where));
    } else if (IsLast && Inner && Inner->hasFlexibleArrayMember()) {
      Into.HasTail = true;
      Into.embed(shapeOf(Type, AsBlock), std::move(Where));
    } else if (!Record.isUnion() && !Field->isBitField() &&
               !Where.Step.empty() && isAddressAsNumber(Context, Type)) {
      addWords(Type, std::move(Where), Members);
    } else {
      addObject(Type, std::move(Where), Members);
    }
  }
  if (Record.isUnion())
    Drafts.overlay(Overlapping, Record.isAnonymousStructOrUnion(), Into);
}

void ShapeFinder::addObject(QualType Type, DraftPart Where, ShapeDraft &Into) {
  if (const ConstantArrayType *Array = Context.getAsConstantArrayType(Type))
    Where.Count = Context.getConstantArrayElementCount(Array);
  if (Where.Count != 0 && !Type->isIncompleteArrayType())
    Into.embed(shapeOf(Type, AsMember), std::move(Where));
}

void ShapeFinder::addWords(QualType Type, DraftPart Where, ShapeDraft &Into) {
  Where.Kind = PartKind::Word;
  Where.Count = sizeOf(Type) / sizeof(void *);
  if (Where.Count != 0)
    Into.Parts.push_back(std::move(Where));
}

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
  const SmallVector<QualType> Arguments = typeArgumentsOf(Class);

  switch (Rule.Role) {
  case MemberRole::Words:
    addWords(Member->Type, Part, Into);
    break;
  case MemberRole::Value:
    addObject(Member->Type, Part, Into);
    break;
  case MemberRole::Storage:
    if (Arguments.empty() || elementTypeOf(Context, Arguments[0]).isNull() ||
        sizeOf(Arguments[0]) > sizeOf(Member->Type))
      return false;
    Part.Offset += llvm::alignDown(
        sizeOf(Member->Type) - sizeOf(Arguments[0]),
        Context.getTypeAlignInChars(Arguments[0]).getQuantity());
    addObject(Arguments[0], Part, Into);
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
  }
  return true;
}

void ShapeFinder::addOwner(QualType Class, const MemberRule &Rule,
                           const FoundMember &Pointer, DraftPart Part,
                           ShapeDraft &Into) {
  const QualType Pointee = Pointer.Type->getPointeeType();
  Part.Kind = PartKind::Owner;
  Part.Offset = Pointer.offset();
  Part.IsInRing = Rule.Role == MemberRole::RingNode;
  Part.IsTwin = Rule.Role == MemberRole::Counter;
  Part.MayPointInward = Rule.Role == MemberRole::Node;
  if (Rule.Role == MemberRole::Owner)
    Part.Of = targetOf(Context, Pointee);
  if (Rule.Role == MemberRole::Chunks && Pointee->isPointerType())
    Part.Of = {Drafts.finish(
        {.Size = sizeof(void *),
         .IsInner = true,
         .Parts = {{.Kind = PartKind::Owner,
                    .Of = targetOf(Context, Pointee->getPointeeType())}}})};
  noteUsage(Class, Rule, Pointee, Part);
  Into.Parts.push_back(std::move(Part));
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

} // namespace mprof::frontend
