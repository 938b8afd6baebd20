//===- SoleStores.h - What a member or a global was set to ------*- C++ -*-===//
//
//   Pool->Last = malloc(Size);
//   return Pool->Last;
//
// The order of such stores is not known, so one counts only if its function has
// no other to the same place. A place is a variable or `this`, and then a path
// of members.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_AST_SOLESTORES_H
#define MEMPROF_PASS_AST_SOLESTORES_H

#include "clang/AST/Expr.h"

namespace mprof::frontend {

class SoleStores {
public:
  /// All assignments are added before any is asked for.
  void add(const clang::BinaryOperator &Assignment);

  /// The pointer that is stored in `Place`, if exactly one is.
  const clang::Expr *valueOf(const clang::Expr &Place);

private:
  /// Equal for two spellings of one place.
  using PlaceId = unsigned;
  static constexpr PlaceId NoPlace = 0, NoOwner = 1, This = 2, FirstFree = 3;

  PlaceId idOf(const clang::Expr *Place);
  PlaceId idOfPart(PlaceId Owner, const clang::Decl *Part);

  llvm::DenseMap<std::pair<PlaceId, const clang::Decl *>, PlaceId> Parts;
  llvm::DenseMap<const clang::Expr *, PlaceId> Members;
  /// Null for a place that is set twice.
  llvm::DenseMap<PlaceId, const clang::Expr *> Values;
};

} // namespace mprof::frontend

#endif // MEMPROF_PASS_AST_SOLESTORES_H
