//===- SizeAnalysis.cpp - From an expression to its formula ---------------===//

#include "frontend/SizeAnalysis.h"

#include "ast/Callees.h"
#include "ast/TypeCatalog.h"

using namespace clang;

namespace mprof::frontend {
namespace {

/// The steps of one Reading of each kind. They also bound its recursion.
constexpr Budget StepsForEachPath(1000), StepsForEachDefinition(2000);

// A size function, such as `sizeOfTable(Count)`, is read only within these.
constexpr unsigned MaxCallDepth = 4;
constexpr size_t MaxCallsInSizeFunction = 12;

/// Nothing, for a value that a loop makes from itself.
using Partial = std::optional<SizeFormula>;

Partial either(const Partial &A, const Partial &B) {
  if (A && B)
    return either(*A, *B);
  return A ? A : B;
}

SizeFormula powerOfTwo(const SizeFormula &Exponent) {
  const std::optional<int64_t> Value = Exponent.fixedValue();
  return Value && *Value >= 0 && *Value < 31
             ? SizeFormula::number(int64_t{1} << *Value)
             : unknownFrom(Exponent);
}

SizeFormula apply(BinaryOperatorKind Operation, const SizeFormula &A,
                  const SizeFormula &B) {
  switch (Operation) {
  case BO_Add:
    return A + B;
  case BO_Sub:
    return A + -B;
  case BO_Mul:
    return A * B;
  case BO_Div:
    return A / B;
  case BO_Rem:
    return A % B;
  case BO_Shl:
    return A * powerOfTwo(B);
  case BO_Shr:
    return A / powerOfTwo(B);
  case BO_And:
    return A & B;
  case BO_Or:
    return A | B;
  default:
    return SizeFormula::unknown();
  }
}

/// The operation of `__builtin_mul_overflow` and its kin.
std::optional<BinaryOperatorKind> checkedOperation(const CallExpr &Call) {
  const StringRef Name = nameOf(Call.getDirectCallee());
  if (Call.getNumArgs() != 3 || !Name.ends_with("_overflow"))
    return std::nullopt;
  if (Name.contains("mul"))
    return BO_Mul;
  return Name.contains("add") ? std::optional(BO_Add) : std::nullopt;
}

/// One attempt to read a size.
struct Reading {
  enum Kind : uint8_t {
    /// Follows each path to the size, and each loop twice. Ten statements like
    /// `if (C) Size += N;` make a thousand paths.
    EachPath,
    /// Reads each definition once. What a loop feeds back is unknown.
    EachDefinition,
  };

  Kind Follows;
  Budget StepsOfReading;
  Budget &StepsOfFunction;
  FunctionBodies &Bodies;
  ConstantFolder &Constants;
  bool RanOut = false;
  /// It met the `sizeof` or `offsetof` of something other than bytes.
  bool SawRealType = false;

  bool step() {
    RanOut = RanOut || !StepsOfReading.spend() || !StepsOfFunction.spend();
    return !RanOut;
  }
};

/// Evaluates the expressions of one activation of a function.
class Evaluator {
public:
  Evaluator(FunctionBody &Body, Reading &Read) : Body(Body), Read(Read) {}

  SizeFormula valueOf(const Expr *E) {
    return evaluate(E).value_or(SizeFormula::unknown());
  }

private:
  Partial evaluate(const Expr *E) {
    if (!E || !Read.step() || E->isValueDependent() ||
        !E->getType()->isIntegralOrEnumerationType())
      return SizeFormula::unknown();
    if (const Expr *Inner = unwrap(*E))
      return evaluate(Inner);
    if (const auto *Operation = dyn_cast<BinaryOperator>(E))
      return ofBinary(*Operation);
    if (const auto *Operation = dyn_cast<UnaryOperator>(E))
      return ofUnary(*Operation);
    if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
      return ofChoice(*Choice);
    if (const auto *Call = dyn_cast<CallExpr>(E))
      return ofCall(*Call);
    if (const VarDecl *Variable = localNamedBy(E))
      return ofLocal(*Variable, *E);
    if (const Expr *Initialiser = initialiserOfConstant(*E))
      return evaluate(Initialiser);
    const SizeFormula Leaf = ofLeaf(*E);
    Read.SawRealType |= Leaf.hasRealType();
    return Leaf;
  }

  static const Expr *initialiserOfConstant(const Expr &E) {
    const Decl *Named = E.getReferencedDeclOfCallee();
    if (const auto *Enumerator = dyn_cast_or_null<EnumConstantDecl>(Named))
      return Enumerator->getInitExpr();
    const auto *Variable = dyn_cast_or_null<VarDecl>(Named);
    if (!Variable || isa<ParmVarDecl>(Variable) ||
        !Variable->getType().isConstQualified())
      return nullptr;
    return Variable->getAnyInitializer();
  }

  SizeFormula ofLeaf(const Expr &E) const {
    const auto *Trait = dyn_cast<UnaryExprOrTypeTraitExpr>(&E);
    if (Trait && Trait->getKind() == UETT_SizeOf)
      return formulaOfSizeof(Body.Context, Trait->getTypeOfArgument());

    const std::optional<llvm::APSInt> Folded = Read.Constants.asInteger(E);
    const bool IsFixed = Folded && Folded->isSignedIntN(32);
    const int64_t Value = IsFixed ? Folded->getExtValue() : 0;
    if (const auto *Offset = dyn_cast<OffsetOfExpr>(&E)) {
      const SizeFormula Start = SizeFormula::of(
          {.Coefficient = Value,
           .Of = elementTypeOf(Body.Context,
                               Offset->getTypeSourceInfo()->getType()),
           .IsOffset = true});
      return IsFixed ? Start : Start + SizeFormula::unknown();
    }
    return IsFixed ? SizeFormula() + SizeFormula::number(Value)
                   : SizeFormula::unknown();
  }

  Partial ofBinary(const BinaryOperator &E) {
    if (E.isCompoundAssignmentOp())
      return combine(BinaryOperator::getOpForCompoundAssignment(E.getOpcode()),
                     E.getLHS(), E.getRHS());
    if (E.isComparisonOp() || E.isLogicalOp())
      return ofLeaf(E);
    return combine(E.getOpcode(), E.getLHS(), E.getRHS());
  }

  Partial combine(BinaryOperatorKind Operation, const Expr *Left,
                  const Expr *Right) {
    const Partial A = evaluate(Left);
    const Partial B = evaluate(Right);
    if (!A || !B)
      return std::nullopt;
    return apply(Operation, *A, *B);
  }

  Partial ofUnary(const UnaryOperator &E) {
    if (E.getOpcode() != UO_Minus && E.getOpcode() != UO_Not)
      return ofLeaf(E);
    return -valueOf(E.getSubExpr()) +
           SizeFormula::number(E.getOpcode() == UO_Not ? -1 : 0);
  }

  Partial ofChoice(const AbstractConditionalOperator &E) {
    if (const auto Taken = Read.Constants.asCondition(*E.getCond()))
      return evaluate(*Taken ? E.getTrueExpr() : E.getFalseExpr());
    const Partial IfTrue = unlessFailure(E.getTrueExpr());
    return either(IfTrue, unlessFailure(E.getFalseExpr()));
  }

  /// A size of `SIZE_MAX` or -1 reports overflow, and is never allocated.
  Partial unlessFailure(const Expr *E) {
    const std::optional<llvm::APSInt> Folded = Read.Constants.asInteger(*E);
    if (Folded && Folded->isAllOnes() && !E->getType()->isBooleanType())
      return std::nullopt;
    return evaluate(E);
  }

  Partial ofLocal(const VarDecl &Variable, const Expr &Use) {
    const std::optional<Definitions> Reaching =
        Body.Locals.reaching(Variable, Use);
    Read.RanOut |= !Reaching;
    if (!Reaching || Reaching->empty())
      return SizeFormula::unknown();
    Partial Value;
    for (const Definition *Defined : *Reaching) {
      if (!Read.step())
        return SizeFormula::unknown();
      Value = either(Value, Read.Follows == Reading::EachPath
                                ? ofDefinition(Variable, *Defined)
                                : recall(Variable, *Defined));
    }
    return Value;
  }

  Partial recall(const VarDecl &Variable, const Definition &Defined) {
    const auto [Entry, IsNew] =
        Known.try_emplace(&Defined, SizeFormula::unknown());
    if (!IsNew)
      return Entry->second;
    const Partial Value = ofDefinitionOnce(Variable, Defined);
    return Known[&Defined] = Value;
  }

  /// Goes twice round a loop that feeds a definition back into itself. What
  /// differs between the rounds is taken to vary.
  Partial ofDefinition(const VarDecl &Variable, const Definition &Defined) {
    if (const auto Found = Active.find(&Defined); Found != Active.end()) {
      Found->second.IsReached = true;
      return Found->second.Before;
    }
    Active[&Defined] = {};
    Partial Value = ofDefinitionOnce(Variable, Defined);
    if (Value && Active[&Defined].IsReached) {
      Active[&Defined].Before = Value;
      const SizeFormula First = *Value;
      Value = either(Value, ofDefinitionOnce(Variable, Defined));
      if (Value && Value->Slack != First.Slack)
        Value = *Value + SizeFormula::unknown();
    }
    Active.erase(&Defined);
    return Value;
  }

  Partial ofDefinitionOnce(const VarDecl &Variable, const Definition &Defined) {
    switch (Defined.Is) {
    case Definition::Parameter:
      return ofParameter(cast<ParmVarDecl>(Variable).getFunctionScopeIndex());
    case Definition::Value:
      return unlessFailure(Defined.By);
    case Definition::Update:
      if (const auto *Step = dyn_cast<UnaryOperator>(Defined.By)) {
        const Partial Before = evaluate(Step->getSubExpr());
        if (!Before)
          return std::nullopt;
        return *Before + SizeFormula::number(Step->isIncrementOp() ? 1 : -1);
      }
      return evaluate(Defined.By);
    case Definition::Output: {
      const auto &Call = *cast<CallExpr>(Defined.By);
      if (const auto Operation = checkedOperation(Call))
        return combine(*Operation, Call.getArg(0), Call.getArg(1));
      break;
    }
    case Definition::Shared:
    case Definition::Unknown:
      break;
    }
    return SizeFormula::unknown();
  }

  SizeFormula ofParameter(unsigned Index) {
    if (Caller)
      return Index < Arguments.size() ? Caller->valueOf(Arguments[Index])
                                      : SizeFormula::unknown();
    if (Index >= abi::MaxArguments)
      return SizeFormula::unknown();
    return SizeFormula::of({.Parameters = static_cast<uint8_t>(1U << Index)});
  }

  Partial ofCall(const CallExpr &Call) {
    if (const Expr *Same = argumentReturnedBy(Call))
      return evaluate(Same);
    const auto *Method =
        dyn_cast_or_null<CXXMethodDecl>(Call.getDirectCallee());
    FunctionBody *Callee =
        Depth < MaxCallDepth && !(Method && Method->isVirtual())
            ? Read.Bodies.find(Call.getDirectCallee())
            : nullptr;
    SizeFormula Result = SizeFormula::unknown();
    if (Callee && Callee->Calls.size() <= MaxCallsInSizeFunction)
      Result = resultOf(*Callee, Call);
    if (Result.hasType() || Result.parameters() || Result.fixedValue())
      return Result;

    if (const Expr *Size = argumentRoundedBy(Call))
      return valueOf(Size) + SizeFormula{.Slack = SizeFormula::UnknownSlack};
    for (const Expr *Argument : Call.arguments()) {
      if (Read.RanOut)
        break;
      Result.UsesParameter |= valueOf(Argument).UsesParameter;
    }
    return Result;
  }

  SizeFormula resultOf(FunctionBody &Callee, const CallExpr &Call) {
    Evaluator Inner(Callee, Read);
    Inner.Caller = this;
    Inner.Arguments = argumentsOf(Call);
    Inner.Depth = Depth + 1;
    Partial Value;
    for (const Expr *Result : Callee.Results) {
      if (!Read.step())
        break;
      Value = either(Value, Inner.unlessFailure(Result));
    }
    return Value.value_or(SizeFormula::unknown());
  }

  FunctionBody &Body;
  Reading &Read;

  // Set when the function is a size function, called with `Arguments`.
  Evaluator *Caller = nullptr;
  ArrayRef<const Expr *> Arguments;
  unsigned Depth = 0;

  struct Round {
    Partial Before;
    bool IsReached = false;
  };
  llvm::SmallDenseMap<const Definition *, Round, 4> Active;
  /// Only when each definition is read once.
  llvm::DenseMap<const Definition *, Partial> Known;
};

} // namespace

std::optional<SizeFormula> formulaOf(const Expr &E, FunctionBody &Body,
                                     FunctionBodies &Bodies,
                                     ConstantFolder &Constants) {
  const auto Attempt = [&](Reading::Kind Follows,
                           Budget Steps) -> std::optional<SizeFormula> {
    Body.SizeSteps.addAllowance();
    Reading Read = {Follows, Steps, Body.SizeSteps, Bodies, Constants};
    // Adding to zero settles a Divisor that no multiplication undid.
    SizeFormula Formula = SizeFormula() + Evaluator(Body, Read).valueOf(&E);
    // The coarser reading can lose a `sizeof`. The pointer would then name the
    // block: `Shape` for `(Shape *)malloc(sizeof(Circle))`.
    const bool LostType = Follows == Reading::EachDefinition &&
                          Read.SawRealType && !Formula.hasRealType();
    if (Read.RanOut || LostType)
      return std::nullopt;
    return Formula;
  };
  if (auto Formula = Attempt(Reading::EachPath, StepsForEachPath))
    return Formula;
  return Attempt(Reading::EachDefinition, StepsForEachDefinition);
}

SizeFormula formulaOfSizeof(const ASTContext &Context, QualType Type) {
  Type = Type.getNonReferenceType();
  const QualType Element = elementTypeOf(Context, Type);
  if (Element.isNull())
    return SizeFormula::unknown();
  const bool IsFixed = !Type->isIncompleteType() && Type->isConstantSizeType();
  return SizeFormula::of(
      {.Coefficient =
           Context.getTypeSizeInChars(IsFixed ? Type : Element).getQuantity(),
       .Of = Element,
       .IsVariable = !IsFixed});
}

} // namespace mprof::frontend
