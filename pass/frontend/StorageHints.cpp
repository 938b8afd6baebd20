//===- StorageHints.cpp - Blocks that a container's code hides ------------===//

#include "frontend/StorageHints.h"

#include "ast/Callees.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace mprof::frontend {
namespace {

/// How many functions may hand filler on as a `void *`.
constexpr unsigned MaxRawWrappers = 4;

QualType typeOfClass(const CXXRecordDecl &Class) {
  return Class.getASTContext()
      .getTypeDeclType(static_cast<const TypeDecl *>(&Class))
      .getCanonicalType();
}

/// The class whose code `Body` is, also inside a lambda; or null.
QualType classAround(const FunctionBody &Body) {
  for (const DeclContext *Scope = Body.Function; Scope;
       Scope = Scope->getParent())
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
        Class && !Class->isLambda())
      return typeOfClass(*Class);
  return {};
}

struct FoundRule {
  QualType Class = {};
  const Container *Row = nullptr;
  const StorageRule *Rule = nullptr;
};

/// The rule of `Class` or a base for `Callee`, or for filler if that is null.
FoundRule findRule(QualType Class, const CXXMethodDecl *Callee) {
  const CXXRecordDecl *Record =
      Class.isNull() ? nullptr : Class->getAsCXXRecordDecl();
  if (!Record || !(Record = Record->getDefinition()))
    return {};
  if (const Container *Row = containerOf(Class))
    for (const StorageRule &Rule : Row->Makes) {
      const auto [Owner, Names] = Rule.Makers.split("::");
      if (Callee ? Owner == Callee->getParent()->getName() &&
                       llvm::is_contained(llvm::split(Names, '|'),
                                          Callee->getName())
                 : Owner.empty() && !Rule.Role.empty())
        return {Class, Row, &Rule};
    }
  for (const CXXBaseSpecifier &Base : Record->bases())
    if (const FoundRule Found = findRule(Base.getType(), Callee); Found.Rule)
      return Found;
  return {};
}

/// Of a call such as `Set.reserve(8)`, before it is converted to a base.
QualType classOfObject(const CallExpr &Call) {
  const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call);
  const Expr *Object = Member ? Member->getImplicitObjectArgument() : nullptr;
  if (!Object)
    return {};
  const QualType Type = Object->IgnoreParenImpCasts()->getType();
  return Type->isPointerType() ? Type->getPointeeType() : Type;
}

/// `struct alignas(32) Digest { char Bytes[32]; }` may be what it says.
bool mayBeMeant(QualType Filler) {
  const RecordDecl *Record = Filler->getAsRecordDecl();
  return Record && Record->getIdentifier() && !Record->field_empty() &&
         !isa<ClassTemplateSpecializationDecl>(Record) &&
         !isa<ClassTemplateSpecializationDecl>(Record->getParent()) &&
         !isLibraryClass(Filler);
}

/// Those of `Sets` that could be what `Filler` is for.
TypeSet meaningfulIn(std::initializer_list<const TypeSet *> Sets,
                     QualType Filler, const ASTContext &Context) {
  TypeSet Found;
  for (const TypeSet *Types : Sets)
    for (const QualType Type : *Types)
      if (!Type.isNull() && !isFiller(Type) &&
          recordedSizeOf(Context, Type) != 1 &&
          (Type->isRecordType() || !mayBeMeant(Filler)) &&
          !llvm::is_contained(Found, Type))
        Found.push_back(Type);
  return Found;
}

TypeSet typesIn(ArrayRef<SizeFormula> Sizes) {
  TypeSet Types;
  for (const SizeFormula &Size : Sizes)
    for (const Term &Part : Size.Terms)
      if (Part.hasType())
        Types.push_back(Part.Of);
  return Types;
}

bool isSum(const SizeFormula &Size) {
  return Size.hasType() && (Size.Terms.size() > 1 || Size.Constant);
}

bool derivesFrom(QualType Derived, QualType Base) {
  const CXXRecordDecl *Class = Derived->getAsCXXRecordDecl();
  return Class && Base->getAsCXXRecordDecl() &&
         Class->isDerivedFrom(Base->getAsCXXRecordDecl());
}

/// What the start of a block of filler is used as.
struct Use {
  QualType Type = {};
  bool HasOtherParts = false;
};

Use useOf(QualType Filler, const CallFacts &Facts,
          ArrayRef<SizeFormula> Sizes) {
  const BlockUses &Uses = Facts.Uses;
  const auto Meaningful = [&](std::initializer_list<const TypeSet *> Sets) {
    return meaningfulIn(Sets, Filler, Facts.Context);
  };
  const TypeSet AtStart =
      Uses.Built.empty() ? Meaningful({&Uses.Received, &Uses.Reinterpreted})
                         : Meaningful({&Uses.Built});
  Use Found = {AtStart.size() == 1 ? AtStart.front() : QualType(),
               Meaningful({&AtStart, &Uses.Interior}).size() > 1 ||
                   llvm::any_of(Sizes, isSum)};
  const TypeSet InSize = typesIn(Sizes);
  if (const TypeSet Sized = Meaningful({&InSize});
      Sized.size() == 1 && !Found.HasOtherParts &&
      (AtStart.empty() ||
       (!Found.Type.isNull() && derivesFrom(Sized.front(), Found.Type))))
    Found.Type = Sized.front();
  return Found;
}

/// In `vector<Filler>`, the filler is the element.
bool isStorageOf(QualType Class, QualType Filler) {
  return !Class.isNull() && !mayBeMeant(Filler) &&
         !llvm::is_contained(typeArgumentsOf(Class), Filler) &&
         !Class->getAsRecordDecl()->isInStdNamespace();
}

} // namespace

bool mayMakeStorage(const CallExpr &Call) {
  static const llvm::StringSet<> Names = [] {
    llvm::StringSet<> All;
    for (const ContainerLibrary &Library : containerLibraries())
      for (const Container &Row : Library.Containers)
        for (const StorageRule &Rule : Row.Makes)
          for (const StringRef Name :
               llvm::split(Rule.Makers.split("::").second, '|'))
            All.insert(Name);
    return All;
  }();
  const auto *Callee = dyn_cast_or_null<CXXMethodDecl>(Call.getDirectCallee());
  return Callee && Callee->getIdentifier() && Names.contains(Callee->getName());
}

std::string StorageHints::describeStorage(const ASTContext &Context,
                                          QualType Class, const Container &Row,
                                          const StorageRule &Rule) {
  if (!Rule.Type.empty())
    return Types.describe(findType(Context, Class, Rule.Type));
  StandardNode Storage = frontend::describeStorage(Context, Class, Row.Shown,
                                                   Rule.Role, Types.names());
  if (!Rule.HoldsElements)
    Storage.Holds = {};
  return Types.describeStorage(Storage);
}

std::optional<pass::Hint> StorageHints::hintOfMaker(const Expr &E,
                                                    const FunctionBody &Body) {
  const auto *Call = dyn_cast<CallExpr>(&E);
  if (!Call || !mayMakeStorage(*Call) || Body.NamedByUser.contains(Call))
    return std::nullopt;
  const auto *Callee = cast<CXXMethodDecl>(Call->getDirectCallee());
  FoundRule Found = findRule(classAround(Body), Callee);
  if (Found.Rule && Found.Row->Kind == ClassKind::Relay) {
    pass::Hint Relayed;
    Relayed.Head.Flags = abi::Transparent;
    return Relayed;
  }
  if (!Found.Rule)
    Found = findRule(classOfObject(*Call), Callee);
  if (!Found.Rule || Found.Row->Kind == ClassKind::Relay)
    return std::nullopt;

  const std::string Type =
      describeStorage(Body.Context, Found.Class, *Found.Row, *Found.Rule);
  if (Type.empty())
    return std::nullopt;
  return pass::hintForBlocksOf(
      Type, abi::Shape::Header,
      static_cast<uint32_t>(pass::sizeOfEncodedType(Type)));
}

QualType StorageHints::fillerOf(const Expr &E, const ASTContext &Context,
                                unsigned Depth) {
  if (const QualType Pointee = E.getType()->getPointeeType(); isFiller(Pointee))
    return Pointee.getCanonicalType().getUnqualifiedType();
  const auto *Call = dyn_cast<CallExpr>(&E);
  if (!Call || !isRawPointer(E.getType()) || Depth == MaxRawWrappers ||
      !Context.getLangOpts().CPlusPlus)
    return {};
  FunctionBody *Callee = Bodies.find(Call->getDirectCallee());
  if (!Callee)
    return {};
  if (const auto [Known, IsNew] = Returned.try_emplace(Callee); !IsNew)
    return Known->second;
  QualType Filler;
  for (const Origin &From : Pointers.findPossible(Callee->Results, *Callee))
    if (From.Call && Filler.isNull())
      Filler = fillerOf(*From.Call, Context, Depth + 1);
  return Returned[Callee] = Filler;
}

std::optional<StorageHints::Contents>
StorageHints::contentsOf(const Expr &Call, const CallFacts &Facts,
                         ArrayRef<SizeFormula> Sizes,
                         const FunctionBody &Body) {
  const ASTContext &Context = Body.Context;
  const TypeSet InSize = typesIn(Sizes);
  QualType Filler = fillerOf(Call, Context, 0);
  if (Filler.isNull() && !InSize.empty() && llvm::all_of(InSize, isFiller))
    Filler = InSize.front();
  if (Filler.isNull())
    return std::nullopt;

  const BlockUses &Uses = Facts.Uses;
  const bool IsPassedOnRaw = !Facts.PassedAs.isNull() && Uses.Built.empty() &&
                             (isRawPointer(Facts.PassedAs) ||
                              isFiller(Facts.PassedAs->getPointeeType()));
  if (IsPassedOnRaw && !Uses.IsKept && !Uses.HasPrefix)
    return Contents{.IsCallers = true};

  const QualType Class = classAround(Body);
  if (const FoundRule Found = findRule(Class, nullptr); Found.Rule)
    return Contents{
        describeStorage(Context, Found.Class, *Found.Row, *Found.Rule)};

  // What is kept and handed out too is a pool's chunk, whatever its first use.
  const Use First = IsPassedOnRaw ? Use() : useOf(Filler, Facts, Sizes);
  const bool IsWhole = !First.Type.isNull() && !First.HasOtherParts;
  if (!First.Type.isNull() && recordedSizeOf(Context, First.Type) == 0)
    return Contents{Types.describe(First.Type)};
  if (IsWhole && !Types.hasTrailingArray(First.Type))
    return Contents{Types.describe(First.Type), abi::Fit::Array};
  if (!IsWhole && isStorageOf(Class, Filler))
    return Contents{Types.describeStorage(
        frontend::describeStorage(Context, Class, Types.names()))};
  if (!First.Type.isNull() && First.Type->isRecordType())
    return Contents{Types.describe(First.Type)};
  return Contents();
}

} // namespace mprof::frontend
