//===- ContainerLookup.cpp - A class's row, members and types -------------===//

#include "ast/Containers.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace mprof::frontend {
namespace {

const ContainerLibrary *libraryOf(const RecordDecl *Class) {
  if (!Class)
    return nullptr;
  StringRef Namespace, OutermostClass;
  for (const DeclContext *Scope = Class; Scope; Scope = Scope->getParent())
    if (const auto *Around = dyn_cast<NamespaceDecl>(Scope))
      Namespace = Around->isAnonymousNamespace() ? "-" : Around->getName();
    else if (const auto *Outer = dyn_cast<RecordDecl>(Scope))
      OutermostClass = Outer->getName();
  // Qt's names start with a letter that a C struct's may start with too.
  if (Namespace.empty() && !isa<CXXRecordDecl>(Class))
    return nullptr;
  for (const ContainerLibrary &Library : containerLibraries())
    if (Library.Namespace == Namespace &&
        OutermostClass.starts_with(Library.Prefix))
      return &Library;
  return nullptr;
}

bool isInPrivateNamespace(const RecordDecl &Class) {
  const auto *Namespace =
      dyn_cast<NamespaceDecl>(Class.getEnclosingNamespaceContext());
  const StringRef Name = Namespace ? Namespace->getName() : "";
  return Name.ends_with("detail") || Name.ends_with("internal") ||
         Name == "dtl";
}

StringRef nameAround(const RecordDecl &Class) {
  const DeclContext *Scope = Class.getParent();
  while (Scope->isInlineNamespace())
    Scope = Scope->getParent();
  return isa<NamespaceDecl, RecordDecl>(Scope)
             ? cast<NamedDecl>(Scope)->getName()
             : "";
}

/// `Pattern` is one of a row's `Classes`.
bool isNamed(QualType Type, StringRef Pattern) {
  const RecordDecl *Class = Type.isNull() ? nullptr : Type->getAsRecordDecl();
  if (!Class || !Pattern.contains(Class->getName()))
    return false;
  if (const auto [Scope, Own] = Pattern.split("::"); !Own.empty())
    return Own == Class->getName() && Scope == nameAround(*Class);
  const auto [Own, Argument] = Pattern.split('<');
  if (Own != Class->getName())
    return false;
  const SmallVector<QualType> Arguments = typeArgumentsOf(Type);
  return Argument.empty() ||
         (!Arguments.empty() && isNamed(Arguments[0], Argument.drop_back()));
}

QualType memberType(const ASTContext &Context, QualType Class, StringRef Name) {
  const CXXRecordDecl *Record = Class->getAsCXXRecordDecl();
  if (!Record || !(Record = Record->getDefinition()))
    return {};
  for (const NamedDecl *Member : Record->lookup(&Context.Idents.get(Name)))
    if (const auto *Found = dyn_cast<TypeDecl>(Member))
      return Context.getTypeDeclType(Found);
  for (const CXXBaseSpecifier &Base : Record->bases())
    if (const QualType Found = memberType(Context, Base.getType(), Name);
        !Found.isNull())
      return Found;
  return {};
}

QualType stepToType(const ASTContext &Context, QualType Class, StringRef Step) {
  if (size_t Index = 0; !Step.getAsInteger(10, Index)) {
    const SmallVector<QualType> Arguments = typeArgumentsOf(Class);
    return Index < Arguments.size() ? Arguments[Index] : QualType();
  }
  if (Step != "^")
    return memberType(Context, Class, Step);
  const RecordDecl *Inner = Class->getAsRecordDecl();
  const auto *Outer = Inner ? dyn_cast<TypeDecl>(Inner->getParent()) : nullptr;
  return Outer ? Context.getTypeDeclType(Outer) : QualType();
}

/// Calls `Visit` for the named members of `Whole`, and those of its bases.
void forEachMemberOf(
    const ASTContext &Context, const FoundMember &Whole,
    llvm::function_ref<void(StringRef, const FoundMember &)> Visit) {
  const RecordDecl *Record = Whole.Type->getAsRecordDecl();
  if (!Record || !(Record = Record->getDefinition()))
    return;
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(Record);
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases()) {
      // A comparator or an allocator may be a base, and the user's.
      if (Base.isVirtual() || !libraryOf(Base.getType()->getAsRecordDecl()))
        continue;
      const uint64_t Bits = Context.toBits(
          Layout.getBaseClassOffset(Base.getType()->getAsCXXRecordDecl()));
      forEachMemberOf(Context, {Base.getType(), Whole.OffsetBits + Bits},
                      Visit);
    }
  for (const FieldDecl *Field : Record->fields()) {
    const FoundMember Member = {
        Field->getType(),
        Whole.OffsetBits + Layout.getFieldOffset(Field->getFieldIndex()),
        Field->isBitField()};
    if (Field->isAnonymousStructOrUnion())
      forEachMemberOf(Context, Member, Visit);
    else
      Visit(Field->getName(), Member);
  }
}

/// Goes through the members inside `Whole`, nearest first, until `Visit` says
/// that it is done.
void searchMembers(
    const ASTContext &Context, const FoundMember &Whole,
    llvm::function_ref<bool(StringRef, const FoundMember &)> Visit) {
  // A container's own members are few, but a payload's need not be.
  constexpr size_t MaxClasses = 32;
  SmallVector<FoundMember> Classes = {Whole};
  bool IsDone = false;
  for (size_t Next = 0; !IsDone && Next < std::min(Classes.size(), MaxClasses);
       ++Next)
    forEachMemberOf(Context, FoundMember(Classes[Next]),
                    [&](StringRef Name, const FoundMember &Member) {
                      IsDone = IsDone || Visit(Name, Member);
                      if (libraryOf(Member.Type->getAsRecordDecl()))
                        Classes.push_back(Member);
                    });
}

std::optional<FoundMember> followPath(const ASTContext &Context,
                                      FoundMember Whole, StringRef Path) {
  for (const StringRef Wanted : llvm::split(Path, '.')) {
    std::optional<FoundMember> Found;
    searchMembers(Context, Whole, [&](StringRef Name, const FoundMember &At) {
      if (Name == Wanted)
        Found = At;
      return Found.has_value();
    });
    if (!Found)
      return std::nullopt;
    Whole = *Found;
  }
  return Whole;
}

void appendTypeArguments(ArrayRef<TemplateArgument> Arguments,
                         SmallVectorImpl<QualType> &Types) {
  for (const TemplateArgument &Argument : Arguments) {
    if (Argument.getKind() == TemplateArgument::Pack)
      appendTypeArguments(Argument.pack_elements(), Types);
    else
      Types.push_back(Argument.getKind() == TemplateArgument::Type
                          ? Argument.getAsType()
                          : QualType());
  }
}

} // namespace

const Container *containerOf(QualType Type) {
  const ContainerLibrary *Library = libraryOf(Type->getAsRecordDecl());
  if (!Library)
    return nullptr;
  for (const Container &Row : Library->Containers)
    for (const StringRef Pattern : llvm::split(Row.Classes, '|'))
      if (isNamed(Type, Pattern))
        return &Row;
  return nullptr;
}

bool isLibraryClass(QualType Type) {
  const ContainerLibrary *Library = libraryOf(Type->getAsRecordDecl());
  return Library &&
         (Library->IsAllInsides ||
          isInPrivateNamespace(*Type->getAsRecordDecl()) || containerOf(Type));
}

SmallVector<QualType> typeArgumentsOf(QualType Type) {
  SmallVector<QualType> Types;
  if (const auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
          Type->getAsCXXRecordDecl()))
    appendTypeArguments(Instance->getTemplateArgs().asArray(), Types);
  return Types;
}

QualType findType(const ASTContext &Context, QualType Class, StringRef Path) {
  if (Path.empty())
    return {};
  for (const StringRef Choice : llvm::split(Path, '|')) {
    QualType Found = Class;
    for (const StringRef Step : llvm::split(Choice, '.'))
      if (!Found.isNull())
        Found = stepToType(Context, Found, Step);
    if (!Found.isNull())
      return Found.getCanonicalType();
  }
  return {};
}

std::optional<uint64_t> findConstant(const ASTContext &Context, QualType Class,
                                     StringRef Name) {
  for (const NamedDecl *Member :
       Class->getAsRecordDecl()->lookup(&Context.Idents.get(Name))) {
    if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(Member))
      return Enumerator->getInitVal().getLimitedValue();
    if (const auto *Variable = dyn_cast<VarDecl>(Member))
      if (const APValue *Value = Variable->getEvaluatedValue();
          Value && Value->isInt())
        return Value->getInt().getLimitedValue();
  }
  return std::nullopt;
}

std::optional<FoundMember> findMember(const ASTContext &Context, QualType Class,
                                      StringRef Path) {
  if (Path.empty())
    return std::nullopt;
  for (const StringRef Choice : llvm::split(Path, '|'))
    if (auto Found = followPath(Context, {Class}, Choice))
      return Found;
  return std::nullopt;
}

SmallVector<FoundMember> pointersIn(const ASTContext &Context,
                                    const FoundMember &Whole) {
  if (Whole.Type->isIntegerType() &&
      Context.getTypeSize(Whole.Type) == Context.getTypeSize(Context.VoidPtrTy))
    return {{Context.VoidPtrTy, Whole.OffsetBits}};
  SmallVector<FoundMember> Pointers;
  const auto Consider = [&](StringRef, const FoundMember &Member) {
    if (Member.Type->isPointerType() && !Member.Type->isFunctionPointerType())
      Pointers.push_back(Member);
    return false;
  };
  Consider("", Whole);
  searchMembers(Context, Whole, Consider);
  return Pointers;
}

} // namespace mprof::frontend
