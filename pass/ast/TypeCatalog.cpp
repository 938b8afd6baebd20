//===- TypeCatalog.cpp - Descriptors of the types of blocks ---------------===//

#include "ast/TypeCatalog.h"

#include "ast/ClangCompat.h"

#include "memprof/profile_format.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace mprof::frontend {
namespace {

uint32_t bytesIn(CharUnits Alignment) {
  return static_cast<uint32_t>(Alignment.getQuantity());
}

/// Whether `Record` has only arrays of bytes in it, and no code.
bool isOnlyBytes(const RecordDecl *Record, bool &IsAligned,
                 unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 2, MaxFields = 2;
  if (!Record || !(Record = Record->getDefinition()) || Depth > MaxDepth)
    return false;
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record);
      Class && (Class->getNumBases() > 0 || !Class->isTrivial()))
    return false;
  IsAligned |= Record->hasAttr<AlignedAttr>();
  return llvm::all_of(Record->fields(), [&](const FieldDecl *Field) {
    IsAligned |= Field->hasAttr<AlignedAttr>();
    const QualType Type = Field->getType();
    if (Field->getFieldIndex() >= (Record->isUnion() ? MaxFields : 1))
      return false;
    return Type->isConstantArrayType()
               ? isByte(QualType(Type->getBaseElementTypeUnsafe(), 0))
               : isOnlyBytes(Type->getAsRecordDecl(), IsAligned, Depth + 1);
  });
}

bool isOfKind(QualType Type, ClassKind Kind) {
  const Container *Row = containerOf(Type);
  return Row && Row->Kind == Kind;
}

} // namespace

bool isFiller(QualType Type) {
  if (Type.isNull())
    return false;
  if (Type->isPointerType())
    return isOfKind(Type->getPointeeType(), ClassKind::Unit);
  const RecordDecl *Record = Type->getAsRecordDecl();
  if (!Record)
    return false;
  const TypedefNameDecl *Typedef = Record->getTypedefNameForAnonDecl();
  bool IsAligned = false;
  return (isOnlyBytes(Record, IsAligned) && IsAligned) ||
         (Typedef && Typedef->getName() == "max_align_t") ||
         (!Record->isInStdNamespace() && isOfKind(Type, ClassKind::Unit));
}

uint64_t recordedSizeOf(const ASTContext &Context, QualType Type) {
  return isOfKind(Type, ClassKind::Facade)
             ? 0
             : Context.getTypeSizeInChars(Type).getQuantity();
}

QualType elementTypeOf(const ASTContext &Context, QualType Type) {
  if (Type.isNull() || Type->isDependentType())
    return {};
  const QualType Element =
      Context.getBaseElementType(Type.getNonReferenceType())
          .getCanonicalType()
          .getUnqualifiedType();
  if (Element->isIncompleteType() || Element->isFunctionType() ||
      Element->isSizelessType() || Element->isPlaceholderType() ||
      Context.getTypeSize(Element) == 0)
    return {};
  return Element;
}

bool isByte(QualType Type) {
  return !Type.isNull() &&
         (Type->isCharType() || Type->isChar8Type() || Type->isStdByteType());
}

std::string TypeCatalog::describe(QualType Type) {
  Type = elementTypeOf(Context, Type);
  if (Type.isNull())
    return "";
  // The first copy is free: those add up to no more than the source declares.
  if (Described.insert(Type))
    return std::string(encode(Type, WithFields));
  Bytes.addAllowance();
  for (const Detail Wanted : {WithFields, WithoutFields})
    if (const std::string_view Encoded = encode(Type, Wanted);
        Bytes.spend(Encoded.size()))
      return std::string(Encoded);
  return "";
}

std::string_view TypeCatalog::encode(QualType Type, Detail Wanted) {
  const auto [Entry, IsNew] =
      Known.try_emplace({Type.getAsOpaquePtr(), Wanted});
  if (!IsNew || Type.isNull())
    return Entry->second;

  pass::TypeLayout Layout = {.Name = Names.nameOf(Type),
                             .Size = recordedSizeOf(Context, Type),
                             .Alignment =
                                 bytesIn(Context.getTypeAlignInChars(Type)),
                             .Flags = isFiller(Type) ? format::Filler : 0U};
  // A name that was cut short may be another type's too.
  if (Layout.Name.size() >= TypeNames::MaxLength)
    return "";

  StandardNode Node = describeStandardNode(Context, Type, Names);
  Layout.DisplayName = std::move(Node.DisplayName);
  Layout.Holds = encode(elementTypeOf(Context, Node.Holds), Wanted);
  if (const RecordDecl *Record = Type->getAsRecordDecl();
      Record && Wanted == WithFields) {
    Record = Record->getDefinition();
    if (Record->isUnion())
      Layout.Flags |= format::Union;
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
      addBases(*Class, Layout);
    addFields(*Record, Layout);
    // A union's members keep their order.
    if (!Record->isUnion())
      llvm::sort(Layout.Fields, [](const auto &A, const auto &B) {
        return std::tie(A.OffsetBits, A.SizeBits) <
               std::tie(B.OffsetBits, B.SizeBits);
      });
  }
  return Entry->second = pass::encodeType(Layout);
}

std::string TypeCatalog::describeException(QualType Thrown) {
  // The size varies with the C++ library, which puts a header in front.
  return pass::encodeType(
      {.Name = Names.nameOf(Thrown.getUnqualifiedType()) + " (thrown)",
       .Holds = describe(Thrown)});
}

std::string TypeCatalog::describeCoroutineFrame(const FunctionDecl &Coroutine) {
  return pass::encodeType(
      {Names.qualifiedName(Coroutine) + " (coroutine frame)"});
}

std::string TypeCatalog::describeStorage(const StandardNode &Storage) {
  if (Storage.DisplayName.empty() ||
      Storage.DisplayName.size() >= TypeNames::MaxLength)
    return "";
  return pass::encodeType(
      {.Name = Storage.DisplayName, .Holds = describe(Storage.Holds)});
}

bool TypeCatalog::hasTrailingArray(QualType Type) {
  const RecordDecl *Record = Type->getAsRecordDecl();
  if (!Record)
    return false;
  Record = Record->getDefinition();
  const auto [Entry, IsNew] = TrailingArrays.try_emplace(Record);
  if (!IsNew)
    return Entry->second;
  QualType Last;
  for (const FieldDecl *Field : Record->fields())
    Last = Field->getType();
  const ConstantArrayType *Array =
      Last.isNull() ? nullptr : Context.getAsConstantArrayType(Last);
  return Entry->second = Record->hasFlexibleArrayMember() ||
                         (Array && Array->getZExtSize() <= 1);
}

void TypeCatalog::addBases(const CXXRecordDecl &Class,
                           pass::TypeLayout &Layout) {
  const ASTRecordLayout &Offsets = Context.getASTRecordLayout(&Class);
  if (Offsets.hasOwnVFPtr())
    Layout.Fields.push_back(
        {.Name = "vptr",
         .TypeName = "void*",
         .SizeBits = Context.getTypeSize(Context.VoidPtrTy),
         .Alignment = bytesIn(Context.getTypeAlignInChars(Context.VoidPtrTy)),
         .Flags = format::VtablePointer});

  const auto Add = [&](const CXXBaseSpecifier &Specifier) {
    const CXXRecordDecl *Base = Specifier.getType()->getAsCXXRecordDecl();
    if (Base->isEmpty())
      return;
    // A derived class may use the padding at the end of its base.
    const ASTRecordLayout &Inner = Context.getASTRecordLayout(Base);
    Layout.Fields.push_back(
        {.Name = "",
         .TypeName = Names.briefNameOf(Specifier.getType()),
         .OffsetBits = static_cast<uint64_t>(Context.toBits(
             Specifier.isVirtual() ? Offsets.getVBaseClassOffset(Base)
                                   : Offsets.getBaseClassOffset(Base))),
         .SizeBits =
             static_cast<uint64_t>(Context.toBits(Inner.getNonVirtualSize())),
         .Alignment = bytesIn(Inner.getNonVirtualAlignment()),
         .Flags = format::BaseClass});
  };
  for (const CXXBaseSpecifier &Base : Class.bases())
    if (!Base.isVirtual())
      Add(Base);
  llvm::for_each(Class.vbases(), Add);
}

void TypeCatalog::addFields(const RecordDecl &Record,
                            pass::TypeLayout &Layout) {
  for (const FieldDecl *Field : Record.fields()) {
    if (Field->isUnnamedBitField() || Field->isZeroSize(Context))
      continue;
    const QualType Type = Field->getType();
    const QualType Stored = Type->isReferenceType() ? Context.VoidPtrTy : Type;
    Layout.Fields.push_back(
        {.Name = Field->getNameAsString(),
         .TypeName = Names.briefNameOf(Type),
         .OffsetBits = Context.getFieldOffset(Field),
         .SizeBits = Field->isBitField() ? bitWidthOf(*Field)
                                         : Context.getTypeSize(Stored),
         .Alignment = bytesIn(Context.getDeclAlign(Field)),
         .Flags = Field->isBitField() ? format::BitField : 0U});
  }
}

} // namespace mprof::frontend
