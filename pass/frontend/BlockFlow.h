//===- BlockFlow.h - What a function does with its blocks -------*- C++ -*-===//
//
// Follows each pointer that a function returns, stores or casts back to the
// calls that may have yielded it.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_FRONTEND_BLOCKFLOW_H
#define MEMPROF_PASS_FRONTEND_BLOCKFLOW_H

#include "frontend/ArenaNotes.h"
#include "frontend/Origins.h"

namespace mprof::frontend {

using TypeSet = llvm::SmallVector<clang::QualType, 1>;

/// The fate of one call's block. Types are elements, as `elementTypeOf` gives.
struct BlockUses {
  /// What its `void *` is converted to.
  TypeSet Received;
  /// What a pointer to its start is converted to from another type.
  TypeSet Reinterpreted;
  /// What a pointer past its start is converted to.
  TypeSet Interior;
  /// What placement `new` builds at its start.
  TypeSet Built;

  /// The function returns it, or sets its output parameter to it.
  bool IsPassedOn = false;
  /// What is passed on points past its start.
  bool HasPrefix = false;
  /// It may be stored as well as passed on.
  bool IsKept = false;
  bool IsDereferenced = false;
  bool IsIndexed = false;
  /// A budget ran out, so it may have uses that are not here.
  bool IsIncomplete = false;
};

using UsesByCall = llvm::SmallDenseMap<const clang::Expr *, BlockUses>;

/// Fills in the entry of each call in `Uses`.
void traceBlocks(FunctionBody &Body, OriginFinder &Finder, ArenaNotes &Notes,
                 UsesByCall &Uses);

} // namespace mprof::frontend

#endif // MEMPROF_PASS_FRONTEND_BLOCKFLOW_H
