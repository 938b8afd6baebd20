//===- ConstantFolder.h - Clang's constant folding, once each ---*- C++ -*-===//
//
// Folding takes time in the size of the expression, also when it fails, and any
// number of sizes may lead to one expression. So the answers are kept.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_AST_CONSTANTFOLDER_H
#define MEMPROF_PASS_AST_CONSTANTFOLDER_H

#include "clang/AST/Expr.h"

#include <optional>

namespace mprof::frontend {

class ConstantFolder {
public:
  explicit ConstantFolder(const clang::ASTContext &Context)
      : Context(Context) {}

  std::optional<llvm::APSInt> asInteger(const clang::Expr &E) {
    const auto [Entry, IsNew] = Integers.try_emplace(&E);
    clang::Expr::EvalResult Folded;
    if (IsNew && !E.isValueDependent() && E.EvaluateAsInt(Folded, Context))
      Entry->second = Folded.Val.getInt();
    return Entry->second;
  }

  std::optional<bool> asCondition(const clang::Expr &E) {
    const auto [Entry, IsNew] = Conditions.try_emplace(&E);
    bool Folded = false;
    if (IsNew && !E.isValueDependent() &&
        E.EvaluateAsBooleanCondition(Folded, Context))
      Entry->second = Folded;
    return Entry->second;
  }

private:
  const clang::ASTContext &Context;
  llvm::DenseMap<const clang::Expr *, std::optional<llvm::APSInt>> Integers;
  llvm::DenseMap<const clang::Expr *, std::optional<bool>> Conditions;
};

} // namespace mprof::frontend

#endif // MEMPROF_PASS_AST_CONSTANTFOLDER_H
