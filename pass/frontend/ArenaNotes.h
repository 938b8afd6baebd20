//===- ArenaNotes.h - The calls that note a block in an arena ---*- C++ -*-===//

#ifndef MEMPROF_PASS_FRONTEND_ARENANOTES_H
#define MEMPROF_PASS_FRONTEND_ARENANOTES_H

#include "ast/FunctionBody.h"

namespace mprof::frontend {

class ArenaNotes {
public:
  explicit ArenaNotes(FunctionBodies &Bodies) : Bodies(Bodies) {}

  /// The argument that `Call` passes to `memprof_arena_note_alloc` as the
  /// block, itself or by way of helpers; or null.
  const clang::Expr *blockNotedBy(const clang::CallExpr &Call);

private:
  const clang::Expr *blockNotedBy(const clang::CallExpr &Call,
                                  unsigned HelpersLeft);
  const clang::ParmVarDecl *parameterNotedBy(const FunctionBody &Helper,
                                             unsigned HelpersLeft);

  FunctionBodies &Bodies;
  llvm::DenseMap<std::pair<const FunctionBody *, unsigned>,
                 const clang::ParmVarDecl *>
      Known;
};

} // namespace mprof::frontend

#endif // MEMPROF_PASS_FRONTEND_ARENANOTES_H
