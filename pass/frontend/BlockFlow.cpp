//===- BlockFlow.cpp - What a function does with its blocks ---------------===//

#include "frontend/BlockFlow.h"

#include "ast/Callees.h"
#include "ast/TypeCatalog.h"

using namespace clang;

namespace mprof::frontend {
namespace {

/// The steps of a first search, which needs no control-flow graph.
constexpr Budget Glance(64);

/// A block that is cast to more types than this is not worth the comparisons.
constexpr size_t MaxTypesOfBlock = 64;

class Tracer {
public:
  Tracer(FunctionBody &Body, OriginFinder &Finder, ArenaNotes &Notes,
         UsesByCall &Uses)
      : Body(Body), Finder(Finder), Notes(Notes), Uses(Uses),
        OutputIndex(Body.Function ? Prototype(*Body.Function).outputParameter()
                                  : std::nullopt) {}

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
    for (const Origin &From : Finder.findPossible(Unfollowed, Body))
      if (const auto Found = Uses.find(From.Call); Found != Uses.end())
        Found->second.IsIncomplete = true;
  }

private:
  template <class Visitor>
  void forEachBlock(const Expr *Pointer, Visitor Visit) {
    // Most pointers come from no block, which shows without the graph.
    Budget Few = Glance;
    const std::optional<Origins> Possible =
        Finder.find(Pointer, Body, Follow::AnyDefinition, Few);
    if (Possible && llvm::none_of(*Possible, [&](const Origin &From) {
          return Uses.contains(From.Call);
        }))
      return;

    Body.PointerSteps.addAllowance();
    const std::optional<Origins> Real = Finder.find(
        Pointer, Body, Follow::ReachingDefinitions, Body.PointerSteps);
    if (!Real)
      return Unfollowed.push_back(Pointer);
    for (const Origin &From : *Real)
      if (const auto Found = Uses.find(From.Call); Found != Uses.end())
        Visit(Found->second, From.At);
  }

  /// Adds `Type` to `Types`, one of the sets of `Block`.
  void add(BlockUses &Block, TypeSet &Types, QualType Type) const {
    // An incomplete type joins as null, since it still rules out the others.
    Type = elementTypeOf(Body.Context, Type);
    if (llvm::is_contained(Types, Type))
      return;
    if (Types.size() < MaxTypesOfBlock)
      Types.push_back(Type);
    else
      Block.IsIncomplete = true;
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
    return Parameter && OutputIndex == Parameter->getFunctionScopeIndex();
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
        add(Block, Block.Interior, To);
      else if (At != Place::FirstMember)
        add(Block,
            FromVoid && At == Place::Start ? Block.Received
                                           : Block.Reinterpreted,
            To);
    });
  }

  void noteBuilding(const CXXNewExpr &New) {
    if (!isPlacement(New))
      return;
    forEachBlock(New.getPlacementArg(0), [&](BlockUses &Block, Place At) {
      if (At != Place::FirstMember)
        add(Block, At == Place::Inside ? Block.Interior : Block.Built,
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
    if (const Expr *Noted = Notes.blockNotedBy(Call)) {
      Block.IsPassedOn = true;
      Pointer = Noted->IgnoreParenImpCasts()->getType();
      // An arena's cursor is a byte pointer whatever it points to. What its
      // function returns says as much as it would of a block from `malloc`.
      if (isRawPointer(Pointer))
        Pointer = Body.Function && isRawPointer(Body.Function->getReturnType())
                      ? Body.Function->getReturnType()
                      : QualType();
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
      add(Block, Block.Received, Pointer->getPointeeType());
  }

  FunctionBody &Body;
  OriginFinder &Finder;
  ArenaNotes &Notes;
  UsesByCall &Uses;
  const std::optional<unsigned> OutputIndex;
  /// The pointers whose search ran out of budget.
  std::vector<const Expr *> Unfollowed;
};

} // namespace

void traceBlocks(FunctionBody &Body, OriginFinder &Finder, ArenaNotes &Notes,
                 UsesByCall &Uses) {
  Tracer(Body, Finder, Notes, Uses).run();
}

} // namespace mprof::frontend
