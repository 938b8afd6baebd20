//===- FunctionBody.h - An index of one function's code ---------*- C++ -*-===//
//
// One walk over a body collects all that the analyses ask about. It visits
// what Clang will emit, in the order in which Clang will emit it.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_AST_FUNCTIONBODY_H
#define MEMPROF_PASS_AST_FUNCTIONBODY_H

#include "ast/Budget.h"
#include "ast/ReachingDefinitions.h"
#include "ast/SoleStores.h"

#include "clang/AST/ExprCXX.h"

#include <memory>

namespace mprof::frontend {

/// A call, `new` or `throw`.
struct CallSite {
  const clang::Expr *Call;
  clang::SourceLocation Location; ///< The one that its IR will have.
};

/// The variable that `E` names, if it belongs to the function that `E` is in.
const clang::VarDecl *localNamedBy(const clang::Expr *E);

/// The operand whose value `E` has, as under parentheses or a cast; or null.
const clang::Expr *unwrap(const clang::Expr &E);

/// For `&X` under any casts, `X`.
const clang::Expr *addressedBy(const clang::Expr *E);

/// Whether it is the standard `new (Address) T`, which allocates nothing.
bool isPlacement(const clang::CXXNewExpr &New);

/// A call's arguments without the object, so that they match the parameters.
llvm::ArrayRef<const clang::Expr *> argumentsOf(const clang::CallExpr &Call);

struct FunctionBody {
  /// Indexes a function's definition, or a global variable's initialiser.
  explicit FunctionBody(const clang::DeclaratorDecl &Owner);

  const clang::ASTContext &Context;
  const clang::FunctionDecl *Function; ///< Null for an initialiser.
  ReachingDefinitions Locals;
  SoleStores Stored;
  Budget PointerSteps = PointerBudget;
  Budget SizeSteps = SizeBudget;

  std::vector<CallSite> Calls;
  /// The operands of `return`.
  std::vector<const clang::Expr *> Results;
  /// Assignments to anything but a local variable.
  std::vector<const clang::BinaryOperator *> Stores;
  /// Casts between pointers, but for those that only serve to reach an offset.
  std::vector<const clang::CastExpr *> Conversions;
  /// Pointers under `->`.
  std::vector<const clang::Expr *> Dereferenced;
  /// Pointers under `[]` or `++`, or with a variable added to them.
  std::vector<const clang::Expr *> Indexed;
  /// The calls under MEMPROF_TYPED.
  llvm::SmallDenseMap<const clang::Expr *, clang::QualType> NamedByUser;
  /// The call that allocates a coroutine's frame.
  const clang::Expr *FrameAllocation = nullptr;
  bool HasPlacementNew = false;
};

/// Indexes each function of a translation unit at most once.
class FunctionBodies {
public:
  /// Null when `Function` has no definition here.
  FunctionBody *find(const clang::FunctionDecl *Function);

private:
  llvm::DenseMap<const clang::FunctionDecl *, std::unique_ptr<FunctionBody>>
      Known;
};

} // namespace mprof::frontend

#endif // MEMPROF_PASS_AST_FUNCTIONBODY_H
