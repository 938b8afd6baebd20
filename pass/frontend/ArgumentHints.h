//===- ArgumentHints.h - From a size's formula to a type --------*- C++ -*-===//
//
// The rules that say which `sizeof` of a size names the block, and when the
// caller's parameters may name it instead.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_FRONTEND_ARGUMENTHINTS_H
#define MEMPROF_PASS_FRONTEND_ARGUMENTHINTS_H

#include "frontend/BlockFlow.h"
#include "frontend/SizeFormula.h"

#include "memprof/hint_abi.h"

namespace mprof::frontend {

/// The call that an argument belongs to.
struct CallFacts {
  const clang::ASTContext &Context;
  BlockUses Uses;
  /// What the function passes the block on as; null when it does not.
  clang::QualType PassedAs = {};
  /// The call takes an old block too, as when an array grows.
  bool Resizes = false;
  /// See abi::HandsOnElements.
  bool HandsOnElements = false;

  /// The one type that the block's start is first used as, if there is one.
  clang::QualType pointee() const;
};

/// Whether `Call`, whose block `Caller` does not return, may make one of the
/// elements whose size `Caller` was handed: see ElementSizes.h.
bool handsOnElements(const clang::CallExpr &Call,
                     llvm::ArrayRef<SizeFormula> Sizes,
                     const clang::FunctionDecl *Caller);

struct ArgumentHint {
  clang::QualType Of = {};
  abi::Argument Facts = {}; ///< All but `Of` and `Index`.
};

ArgumentHint hintForArgument(const SizeFormula &Size, const CallFacts &Call);

} // namespace mprof::frontend

#endif // MEMPROF_PASS_FRONTEND_ARGUMENTHINTS_H
