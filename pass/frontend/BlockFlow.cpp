//===- BlockFlow.cpp - What a function does with its blocks ---------------===//

#include "frontend/BlockFlow.h"

#include "frontend/Callees.h"
#include "frontend/TypeCatalog.h"

#include "llvm/ADT/DenseSet.h"

using namespace clang;

namespace mprof::frontend {
namespace {

constexpr unsigned MaxHelperDepth = 2;

/// Where in a block a pointer points. Later ones absorb earlier ones.
enum class Place : uint8_t {
  Start,
  StartAgain, ///< It has been a typed pointer on the way.
  FirstMember,
  Inside,
};

/// A call or `new` that yields a block, or a parameter that brings one.
struct Origin {
  const Expr *Call;
  const ParmVarDecl *Parameter;
  Place At;
};
using Origins = SmallVector<Origin, 2>;

bool isZero(const Expr &E) {
  const auto *Literal = dyn_cast<IntegerLiteral>(E.IgnoreParenCasts());
  return Literal && Literal->getValue().isZero();
}

bool isLast(const FieldDecl &Field) {
  const RecordDecl &Record = *Field.getParent();
  return Field.getFieldIndex() + 1 == llvm::range_size(Record.fields());
}

/// Whether both are the same variable, or the same path of members from one.
bool isSameStorage(const Expr *A, const Expr *B) {
  A = A->IgnoreParenImpCasts();
  B = B->IgnoreParenImpCasts();
  if (A->getStmtClass() != B->getStmtClass())
    return false;
  if (const auto *Member = dyn_cast<MemberExpr>(A))
    return Member->getMemberDecl() == cast<MemberExpr>(B)->getMemberDecl() &&
           isSameStorage(Member->getBase(), cast<MemberExpr>(B)->getBase());
  if (const auto *Use = dyn_cast<DeclRefExpr>(A))
    return Use->getDecl() == cast<DeclRefExpr>(B)->getDecl();
  return isa<CXXThisExpr>(A);
}

bool isPlacement(const CXXNewExpr &New) {
  return New.getOperatorNew() &&
         New.getOperatorNew()->isReservedGlobalPlacementOperator();
}

/// One backward search from a pointer.
class OriginSearch {
public:
  /// Without `InOrder`, every definition of a variable reaches every use.
  OriginSearch(FunctionBody &Body, FunctionBodies &Bodies, bool InOrder,
               unsigned Depth = 0)
      : Body(Body), Bodies(Bodies), InOrder(InOrder), Depth(Depth) {}

  Origins run(const Expr *Pointer) && {
    follow(Pointer, Place::Start);
    return std::move(Found);
  }

private:
  bool isNew(const void *Step, Place At) {
    return Seen.insert({Step, static_cast<unsigned>(At)}).second;
  }

  void follow(const Expr *E, Place At) {
    if (!E)
      return;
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
    followStored(*E, At);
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
      if (!IsFirst && !isLast(*Field))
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
    for (const Definition *Defined : InOrder
                                         ? Body.Locals.reaching(Variable, Use)
                                         : Body.Locals.allOf(Variable)) {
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

  /// As in `Pool->Last = malloc(Size); return Pool->Last;`. Order is not known
  /// here, so what is set twice is not followed.
  void followStored(const Expr &E, Place At) {
    if (!E.getType()->isPointerType())
      return;
    const auto Sets = [&](const BinaryOperator *Store) {
      return !Store->isCompoundAssignmentOp() &&
             isSameStorage(Store->getLHS(), &E);
    };
    const auto Stores = llvm::make_filter_range(Body.Stores, Sets);
    if (llvm::hasSingleElement(Stores) && isNew(*Stores.begin(), At))
      follow((*Stores.begin())->getRHS(), At);
  }

  void followCall(const CallExpr &Call, Place At) {
    if (const Expr *Same = argumentReturnedBy(Call))
      return follow(Same, At);
    if (Call.getType()->isPointerType() && Call.isPRValue())
      Found.push_back({&Call, nullptr, At});

    // A helper may return its argument, as `checked(malloc(Size))` does.
    const ArrayRef<const Expr *> Arguments = argumentsOf(Call);
    FunctionBody *Helper = Depth < MaxHelperDepth && !Arguments.empty()
                               ? Bodies.find(Call.getDirectCallee())
                               : nullptr;
    if (!Helper || !isNew(&Call, At))
      return;
    for (const Expr *Result : Helper->Results)
      for (const Origin &From :
           OriginSearch(*Helper, Bodies, InOrder, Depth + 1).run(Result))
        if (From.Parameter &&
            From.Parameter->getFunctionScopeIndex() < Arguments.size())
          follow(Arguments[From.Parameter->getFunctionScopeIndex()],
                 std::max(At, From.At));
  }

  FunctionBody &Body;
  FunctionBodies &Bodies;
  bool InOrder;
  unsigned Depth;
  Origins Found;
  llvm::SmallDenseSet<std::pair<const void *, unsigned>, 8> Seen;
};

class Tracer {
public:
  Tracer(FunctionBody &Body, FunctionBodies &Bodies, UsesByCall &Uses)
      : Body(Body), Bodies(Bodies), Uses(Uses) {}

  void run() {
    if (Body.Function && Body.Function->getReturnType()->isPointerType())
      for (const Expr *Result : Body.Results)
        notePassedOn(Result);
    for (const BinaryOperator *Store : Body.Stores)
      if (isOutput(*Store))
        notePassedOn(Store->getRHS());
    for (const CastExpr *Cast : Body.Conversions)
      noteConversion(*Cast);
    for (const CallSite &Site : Body.Calls) {
      if (const auto *New = dyn_cast<CXXNewExpr>(Site.Call))
        noteBuilding(*New);
      else if (const auto *Call = dyn_cast<CallExpr>(Site.Call))
        noteOutput(*Call);
    }
    if (llvm::any_of(Uses,
                     [](const auto &Call) { return Call.second.IsPassedOn; }))
      noteKeeping();
    noteAtStart(Body.Dereferenced, &BlockUses::IsDereferenced);
    noteAtStart(Body.Indexed, &BlockUses::IsIndexed);
  }

private:
  template <class Visitor>
  void forEachBlock(const Expr *Pointer, Visitor Visit) {
    // The search in order may need a graph, so first see if it is worth it.
    if (llvm::none_of(
            OriginSearch(Body, Bodies, /*InOrder=*/false).run(Pointer),
            [&](const Origin &From) { return Uses.contains(From.Call); }))
      return;
    for (const Origin &From :
         OriginSearch(Body, Bodies, /*InOrder=*/true).run(Pointer))
      if (const auto Found = Uses.find(From.Call); Found != Uses.end())
        Visit(Found->second, From.At);
  }

  void add(TypeSet &Types, QualType Type) const {
    // An incomplete type joins as null, since it still rules out the others.
    Type = elementTypeOf(Body.Context, Type);
    if (!llvm::is_contained(Types, Type))
      Types.push_back(Type);
  }

  void noteAtStart(ArrayRef<const Expr *> Pointers, bool BlockUses::*Flag) {
    for (const Expr *Pointer : Pointers)
      forEachBlock(Pointer, [&](BlockUses &Block, Place At) {
        Block.*Flag |=
            At <= Place::StartAgain && !isRawPointer(Pointer->getType());
      });
  }

  void notePassedOn(const Expr *Pointer) {
    forEachBlock(Pointer, [](BlockUses &Block, Place At) {
      Block.IsPassedOn = true;
      Block.HasPrefix |= At == Place::Inside;
    });
  }

  /// Whether `E` names the function's own output parameter.
  bool isOutputParameter(const Expr *E) const {
    const auto *Parameter =
        dyn_cast_or_null<ParmVarDecl>(localNamedBy(E->IgnoreParenCasts()));
    return Parameter && Body.Function &&
           Prototype(*Body.Function).outputParameter() ==
               Parameter->getFunctionScopeIndex();
  }

  bool isOutput(const BinaryOperator &Store) const {
    const Expr *Target = Store.getLHS()->IgnoreParens();
    const auto *Through = dyn_cast<UnaryOperator>(Target);
    return Target->getType()->isPointerType() &&
           isOutputParameter(Through ? Through->getSubExpr() : Target);
  }

  void noteKeeping() {
    const auto Keep = [&](const Expr *Pointer) {
      forEachBlock(Pointer,
                   [](BlockUses &Block, Place) { Block.IsKept = true; });
    };
    for (const BinaryOperator *Store : Body.Stores)
      if (!isOutput(*Store))
        Keep(Store->getRHS());
    // As in `Chunks.push_back(Chunk)`: the callee has somewhere to put it.
    for (const CallSite &Site : Body.Calls) {
      const auto *Call = dyn_cast<CallExpr>(Site.Call);
      if (Call && !neverAllocates(*Call) &&
          (isa<CXXMemberCallExpr>(Call) || Call->getNumArgs() > 1))
        llvm::for_each(Call->arguments(), Keep);
    }
  }

  void noteConversion(const CastExpr &Cast) {
    const bool FromVoid = Cast.getSubExpr()->getType()->isVoidPointerType();
    const QualType To = Cast.getType()->getPointeeType();
    forEachBlock(Cast.getSubExpr(), [&](BlockUses &Block, Place At) {
      if (At == Place::Inside)
        add(Block.Interior, To);
      else if (At != Place::FirstMember)
        add(FromVoid && At == Place::Start ? Block.Received
                                           : Block.Reinterpreted,
            To);
    });
  }

  void noteBuilding(const CXXNewExpr &New) {
    if (!isPlacement(New))
      return;
    forEachBlock(New.getPlacementArg(0), [&](BlockUses &Block, Place At) {
      if (At != Place::FirstMember)
        add(At == Place::Inside ? Block.Interior : Block.Built,
            New.getAllocatedType());
      Block.IsIndexed |= At == Place::Inside || New.isArray();
    });
  }

  /// A block that is an argument of its call, not the result.
  void noteOutput(const CallExpr &Call) {
    const auto Found = Uses.find(&Call);
    if (Found == Uses.end())
      return;
    BlockUses &Block = Found->second;
    QualType Pointer;
    if (const Expr *Noted = blockNotedBy(Call, Bodies)) {
      Block.IsPassedOn = true;
      Pointer = Noted->IgnoreParenImpCasts()->getType();
      // An arena's cursor is a byte pointer whatever it points to.
      if (isRawPointer(Pointer))
        return;
    } else if (const auto Index = Prototype(Call).outputParameter();
               Index && *Index < argumentsOf(Call).size()) {
      const Expr *Output = argumentsOf(Call)[*Index];
      Block.IsPassedOn |= isOutputParameter(Output);
      if (Output->getType()->getPointeeType().isNull() ||
          !Output->getType()->getPointeeType()->isVoidPointerType())
        return;
      Pointer = Output->IgnoreParenCasts()->getType()->getPointeeType();
    }
    if (!Pointer.isNull() && Pointer->isPointerType() &&
        !Pointer->isVoidPointerType())
      add(Block.Received, Pointer->getPointeeType());
  }

  FunctionBody &Body;
  FunctionBodies &Bodies;
  UsesByCall &Uses;
};

} // namespace

void traceBlocks(FunctionBody &Body, FunctionBodies &Bodies, UsesByCall &Uses) {
  Tracer(Body, Bodies, Uses).run();
}

} // namespace mprof::frontend
