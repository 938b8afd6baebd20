//===- ElementSizes.cpp - Functions that are handed a sizeof --------------===//

#include "ast/ElementSizes.h"

#include "ast/Callees.h"

using namespace clang;

namespace mprof::frontend {
namespace {

bool mentions(StringRef Name, std::initializer_list<StringRef> Words) {
  return llvm::any_of(Words, [Name](StringRef Word) {
    return Name.contains_insensitive(Word);
  });
}

bool hasGrowthName(const FunctionDecl *Function) {
  return mentions(nameOf(Function), {"grow", "reserve", "resize", "expand",
                                     "extend", "enlarge", "ensure"});
}

bool isTrait(const Expr *E, UnaryExprOrTypeTrait Kind) {
  const auto *Trait = dyn_cast<UnaryExprOrTypeTraitExpr>(E->IgnoreParenCasts());
  return Trait && Trait->getKind() == Kind;
}

/// A glance, since most calls with integers have nothing to do with blocks.
bool mayBeElementSize(const Expr *Argument) {
  const auto *Use = dyn_cast<DeclRefExpr>(Argument->IgnoreParenCasts());
  return isTrait(Argument, UETT_SizeOf) ||
         (Use && isSizeLike(Use->getType()) &&
          mentions(nameOf(Use->getDecl()),
                   {"size", "sz", "each", "elem", "width", "stride"}));
}

bool pointsToMutableRecord(QualType Type) {
  const QualType Pointee = Type->getPointeeType();
  return !Pointee.isNull() && Pointee->isRecordType() &&
         !Pointee.isConstQualified();
}

/// `write(file, rows, n, sizeof(Row))` has the elements already, and may make a
/// buffer of any size.
bool isGivenData(const Prototype &Callee) {
  return llvm::any_of(Callee.Parameters,
                      [](QualType Type) { return Type->isVoidPointerType(); });
}

/// A count, and an element's size. A function that grows may know the count.
bool hasElementParameters(const Prototype &Function, bool IsNamedForGrowth) {
  return llvm::count_if(Function.Parameters, isSizeLike) >=
         (IsNamedForGrowth ? 1 : 2);
}

/// `Vector<T>` keeps what all its instances share in a base class.
bool isOfBaseClass(const FunctionDecl *Callee, const FunctionDecl *Caller) {
  const auto *Shared = dyn_cast_or_null<CXXMethodDecl>(Callee);
  const auto *Own = dyn_cast_or_null<CXXMethodDecl>(Caller);
  return Shared && Own && Own->getParent()->isDerivedFrom(Shared->getParent());
}

/// As in `size_t &granted`.
bool reportsCapacity(const Prototype &Callee) {
  return llvm::any_of(Callee.Parameters, [](QualType Type) {
    const QualType Pointee = Type->getPointeeType();
    return !Pointee.isNull() && !Pointee.isConstQualified() &&
           isSizeLike(Pointee) && !Pointee->isAnyCharacterType();
  });
}

bool mayBeCount(const Expr *Argument) {
  return Argument->isPRValue() && isSizeLike(Argument->getType()) &&
         !Argument->getType()->isEnumeralType() &&
         !isTrait(Argument, UETT_AlignOf) &&
         !isTrait(Argument, UETT_PreferredAlignOf);
}

} // namespace

bool mayStoreElements(const CallExpr &Call) {
  if (llvm::none_of(argumentsOf(Call), mayBeElementSize))
    return false;
  const Prototype Callee(Call);
  const bool IsNamed = hasGrowthName(Call.getDirectCallee());
  if (Callee.Parameters.empty() || isRawPointer(Callee.Result) ||
      !hasElementParameters(Callee, IsNamed))
    return false;
  return IsNamed || (!isGivenData(Callee) &&
                     (isa<CXXMemberCallExpr>(Call) ||
                      pointsToMutableRecord(Callee.Result) ||
                      pointsToMutableRecord(Callee.Parameters.front())));
}

bool growsContainer(const CallExpr &Call, const FunctionDecl *Caller) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const ArrayRef<const Expr *> Arguments = argumentsOf(Call);
  if (llvm::none_of(Arguments, mayBeElementSize))
    return false;
  return hasGrowthName(Callee) ||
         (llvm::count_if(Arguments, mayBeCount) > 1 &&
          (isOfBaseClass(Callee, Caller) || reportsCapacity(Prototype(Call))));
}

bool multipliesArguments(const CallExpr &Call) {
  return llvm::popcount(sizeFactorsOf(Call.getDirectCallee())) > 1 ||
         mentions(nameOf(Call.getDirectCallee()), {"calloc", "array"});
}

} // namespace mprof::frontend
