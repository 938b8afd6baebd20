//===- Origins.cpp - Where a pointer came from ----------------------------===//

#include "frontend/Origins.h"

#include "ast/Callees.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/DenseSet.h"

using namespace clang;

namespace mprof::frontend {
namespace {

constexpr unsigned MaxHelperDepth = 2;

/// For a search that is linear by itself.
constexpr Budget Unlimited(SIZE_MAX);

bool isZero(const Expr &E) {
  const auto *Literal = dyn_cast<IntegerLiteral>(E.IgnoreParenCasts());
  return Literal && Literal->getValue().isZero();
}

bool isLast(const ASTContext &Context, const FieldDecl &Field) {
  return Field.getFieldIndex() + 1 ==
         Context.getASTRecordLayout(Field.getParent()).getFieldCount();
}

} // namespace

/// Visits each expression at most once for each Place, and without recursion.
class OriginFinder::Search {
public:
  Search(OriginFinder &Finder, FunctionBody &Body, Follow Which, Budget &Steps,
         unsigned Depth)
      : Finder(Finder), Body(Body), Which(Which), Steps(Steps), Depth(Depth) {}

  std::optional<Origins> run(ArrayRef<const Expr *> Pointers) && {
    for (const Expr *Pointer : Pointers)
      follow(Pointer, Place::Start);
    while (!Pending.empty() && spend(1)) {
      const auto [E, At] = Pending.pop_back_val();
      step(E, At);
    }
    return RanOut ? std::nullopt : std::optional(std::move(Found));
  }

private:
  bool spend(size_t Amount) {
    RanOut = RanOut || !Steps.spend(Amount);
    return !RanOut;
  }

  bool isNew(const void *Node, Place At) {
    return Seen.insert({Node, static_cast<unsigned>(At)}).second;
  }

  void follow(const Expr *E, Place At) {
    if (E && isNew(E, At))
      Pending.emplace_back(E, At);
  }

  void step(const Expr *E, Place At) {
    if (const auto *Cast = dyn_cast<CastExpr>(E))
      return followCast(*Cast, At);
    if (const Expr *Inner = unwrap(*E))
      return follow(Inner, At);
    if (const VarDecl *Variable = localNamedBy(E))
      return followLocal(*Variable, *E, At);
    if (const auto *Call = dyn_cast<CallExpr>(E))
      return followCall(*Call, At);
    if (const auto *New = dyn_cast<CXXNewExpr>(E)) {
      if (isPlacement(*New))
        return follow(New->getPlacementArg(0), At);
      return Found.push_back({New, nullptr, At});
    }
    if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E)) {
      follow(Choice->getTrueExpr(), At);
      return follow(Choice->getFalseExpr(), At);
    }
    if (const auto *Operation = dyn_cast<BinaryOperator>(E))
      return followArithmetic(*Operation, At);
    if (const auto *Operation = dyn_cast<UnaryOperator>(E)) {
      if (Operation->getOpcode() == UO_AddrOf)
        return followAddress(Operation->getSubExpr(), At);
      if (Operation->isIncrementDecrementOp())
        return follow(Operation->getSubExpr(),
                      Operation->isPrefix() ? Place::Inside : At);
    }
    follow(Body.Stored.valueOf(*E), At);
  }

  void followCast(const CastExpr &Cast, Place At) {
    switch (Cast.getCastKind()) {
    case CK_ArrayToPointerDecay:
      return followAddress(Cast.getSubExpr(), At);
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase:
      return follow(Cast.getSubExpr(), std::max(At, Place::FirstMember));
    case CK_BitCast:
      if (!Cast.getSubExpr()->getType()->isVoidPointerType())
        At = std::max(At, Place::StartAgain);
      [[fallthrough]];
    default:
      return follow(unwrap(Cast), At);
    }
  }

  void followArithmetic(const BinaryOperator &E, Place At) {
    const bool IsDistance =
        E.getOpcode() == BO_Sub && E.getRHS()->getType()->isPointerType();
    if (IsDistance || E.isComparisonOp() || E.isLogicalOp() || E.isPtrMemOp())
      return;
    const bool IsReversed = E.getRHS()->getType()->isPointerType();
    follow(IsReversed ? E.getRHS() : E.getLHS(),
           isZero(*E.getRHS()) ? At : Place::Inside);
  }

  void followAddress(const Expr *Object, Place At) {
    Object = Object->IgnoreParens();
    if (const auto *Member = dyn_cast<MemberExpr>(Object)) {
      const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
      if (!Field)
        return;
      const bool IsFirst = Body.Context.getFieldOffset(Field) == 0;
      // A member in the middle is no way to the storage after its struct.
      if (!IsFirst && !isLast(Body.Context, *Field))
        return;
      At = std::max(At, IsFirst ? Place::FirstMember : Place::Inside);
      return Member->isArrow() ? follow(Member->getBase(), At)
                               : followAddress(Member->getBase(), At);
    }
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Object))
      return follow(Element->getBase(),
                    isZero(*Element->getIdx()) ? At : Place::Inside);
    if (const auto *Operation = dyn_cast<UnaryOperator>(Object))
      if (Operation->getOpcode() == UO_Deref)
        follow(Operation->getSubExpr(), At);
  }

  void followLocal(const VarDecl &Variable, const Expr &Use, Place At) {
    if (Which == Follow::AnyDefinition && !isNew(&Variable, At))
      return;
    const std::optional<Definitions> Reaching =
        Which == Follow::AnyDefinition ? Body.Locals.allOf(Variable)
                                       : Body.Locals.reaching(Variable, Use);
    RanOut |= !Reaching;
    if (!Reaching || !spend(Reaching->size()))
      return;
    for (const Definition *Defined : *Reaching) {
      if (!isNew(Defined, At))
        continue;
      if (Defined->Is == Definition::Parameter)
        Found.push_back({nullptr, cast<ParmVarDecl>(&Variable), At});
      else if (Defined->Is == Definition::Value)
        follow(Defined->By, At);
      else if (Defined->Is == Definition::Update)
        follow(Defined->By, Place::Inside);
      else if (Defined->By && Variable.getType()->isPointerType() &&
               Prototype(*cast<CallExpr>(Defined->By)).outputParameter())
        Found.push_back({Defined->By, nullptr, At});
    }
  }

  void followCall(const CallExpr &Call, Place At) {
    if (const Expr *Same = argumentReturnedBy(Call))
      return follow(Same, At);
    if (Call.getType()->isPointerType() && Call.isPRValue())
      Found.push_back({&Call, nullptr, At});

    // A helper may return its argument, as `checked(malloc(Size))` does.
    const ArrayRef<const Expr *> Arguments = argumentsOf(Call);
    FunctionBody *Helper = Depth < MaxHelperDepth && !Arguments.empty()
                               ? Finder.Bodies.find(Call.getDirectCallee())
                               : nullptr;
    if (!Helper)
      return;
    const std::optional<Origins> &Parameters =
        Finder.returnedBy(*Helper, Which, Depth + 1);
    RanOut |= !Parameters;
    if (!Parameters)
      return;
    for (const Origin &From : *Parameters)
      if (const unsigned Index = From.Parameter->getFunctionScopeIndex();
          Index < Arguments.size())
        follow(Arguments[Index], std::max(At, From.At));
  }

  OriginFinder &Finder;
  FunctionBody &Body;
  Follow Which;
  Budget &Steps;
  unsigned Depth;
  bool RanOut = false;
  Origins Found;
  SmallVector<std::pair<const Expr *, Place>> Pending;
  llvm::SmallDenseSet<std::pair<const void *, unsigned>, 16> Seen;
};

std::optional<Origins> OriginFinder::find(ArrayRef<const Expr *> Pointers,
                                          FunctionBody &Body, Follow Which,
                                          Budget &Steps) {
  return Search(*this, Body, Which, Steps, /*Depth=*/0).run(Pointers);
}

Origins OriginFinder::findPossible(ArrayRef<const Expr *> Pointers,
                                   FunctionBody &Body) {
  Budget Steps = Unlimited;
  return *find(Pointers, Body, Follow::AnyDefinition, Steps);
}

const std::optional<Origins> &
OriginFinder::returnedBy(FunctionBody &Helper, Follow Which, unsigned Depth) {
  const auto [Entry, IsNew] = Returned.try_emplace({&Helper, Which, Depth});
  std::optional<Origins> &Parameters = Entry->second;
  if (!IsNew)
    return Parameters;
  Budget Steps = Which == Follow::AnyDefinition ? Unlimited : PointerBudget;
  Parameters = Search(*this, Helper, Which, Steps, Depth).run(Helper.Results);
  if (Parameters)
    llvm::erase_if(*Parameters,
                   [](const Origin &From) { return !From.Parameter; });
  return Parameters;
}

} // namespace mprof::frontend
