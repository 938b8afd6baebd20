//===- TypeCatalog.h - Descriptors of the types of blocks -------*- C++ -*-===//

#ifndef MEMPROF_PASS_FRONTEND_TYPECATALOG_H
#define MEMPROF_PASS_FRONTEND_TYPECATALOG_H

#include "encoding/HintEncoding.h"
#include "frontend/ClangCompat.h"
#include "frontend/TypeNames.h"

namespace mprof::frontend {

/// What a block of `Type` is named by: the canonical element, unqualified.
/// Null when that has no size.
clang::QualType elementTypeOf(const clang::ASTContext &Context,
                              clang::QualType Type);

/// `char` and its like, in which raw memory is counted.
bool isByte(clang::QualType Type);

/// Gives encoded types, or nothing for a type that cannot be named.
class TypeCatalog {
public:
  explicit TypeCatalog(const clang::ASTContext &Context)
      : Context(Context), Names(Context) {}

  std::string describe(clang::QualType Type);
  std::string describeException(clang::QualType Thrown);
  std::string describeCoroutineFrame(const clang::FunctionDecl &Coroutine);

private:
  void addBases(const clang::CXXRecordDecl &Class, pass::TypeLayout &Layout);
  void addFields(const clang::RecordDecl &Record, pass::TypeLayout &Layout);

  const clang::ASTContext &Context;
  TypeNames Names;
  llvm::DenseMap<clang::QualType, std::string> Known;
};

} // namespace mprof::frontend

#endif // MEMPROF_PASS_FRONTEND_TYPECATALOG_H
