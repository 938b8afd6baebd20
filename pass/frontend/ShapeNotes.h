//===- ShapeNotes.h - Hands a file's shapes to the pass ---------*- C++ -*-===//
//
// See encoding/ShapeEncoding.h.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_FRONTEND_SHAPENOTES_H
#define MEMPROF_PASS_FRONTEND_SHAPENOTES_H

#include "ast/ClangCompat.h"

#include <string>
#include <vector>

namespace mprof::frontend {

class ShapeNotes {
public:
  explicit ShapeNotes(clang::ASTContext &Context) : Context(Context) {}

  /// These must come before the variable's code is generated.
  void noteVariable(clang::VarDecl &Variable);
  void noteStaticsIn(const clang::DeclContext &Scope);

  void noteBlockTypes(llvm::ArrayRef<clang::QualType> Types) {
    llvm::append_range(BlockTypes, Types);
  }

  /// Declares the variable that carries the records. Null if there are none.
  clang::VarDecl *declareCarrier();

private:
  std::string records() const;

  clang::ASTContext &Context;
  std::vector<std::pair<std::string, const clang::VarDecl *>> Variables;
  std::vector<clang::QualType> BlockTypes;
};

} // namespace mprof::frontend

#endif // MEMPROF_PASS_FRONTEND_SHAPENOTES_H
