//===- Callees.h - What is known of a called function -----------*- C++ -*-===//

#ifndef MEMPROF_PASS_AST_CALLEES_H
#define MEMPROF_PASS_AST_CALLEES_H

#include "ast/FunctionBody.h"
#include "encoding/HintEncoding.h"

namespace mprof::frontend {

inline constexpr llvm::StringLiteral NoteFunction = "memprof_arena_note_alloc";

/// Empty for null, and for an operator or a constructor.
llvm::StringRef nameOf(const clang::NamedDecl *Declaration);

/// Whether values of `Type`, or what it refers to, could be sizes.
bool isSizeLike(clang::QualType Type);

/// `void *`, or a pointer to bytes.
bool isRawPointer(clang::QualType Type);

/// What hints need to know of a function's type.
struct Prototype {
  clang::QualType Result;
  llvm::SmallVector<clang::QualType, 4> Parameters;

  explicit Prototype(const clang::FunctionDecl &Function);
  explicit Prototype(const clang::CallExpr &Call);

  abi::Signature signature() const;

  /// The parameter through which a function that returns no pointer hands out
  /// a block, as `posix_memalign` does.
  std::optional<unsigned> outputParameter() const;
};

bool isGlobalOperatorNew(const clang::FunctionDecl *Function);

/// The arguments whose product is the size of the one block that `Callee`
/// allocates. Zero if that is not known.
uint8_t sizeFactorsOf(const clang::FunctionDecl *Callee);

/// The same, but only for the allocators that the runtime stands in for.
uint8_t knownSizeFactorsOf(const clang::FunctionDecl *Callee);

/// Whether the callee has a name such as `xmalloc` or `allocate`.
bool hasAllocatorName(const clang::CallExpr &Call);

/// Whether `Call` may well be to a relative of `malloc`, `calloc` or `realloc`.
bool resemblesAllocator(const clang::CallExpr &Call);

/// The T of `T *make()`, if that may be a library's constructor. Else null.
clang::QualType objectMadeBy(const clang::CallExpr &Call);

bool neverAllocates(const clang::CallExpr &Call);

/// The argument that a library function such as `memset` or `std::move`
/// returns.
const clang::Expr *argumentReturnedBy(const clang::CallExpr &Call);

/// The argument of a function such as `roundUp`, going by its name.
const clang::Expr *argumentRoundedBy(const clang::CallExpr &Call);

/// How the pass will recognise the call, apart from its location.
pass::SourceCall identify(const clang::Expr &Call);

} // namespace mprof::frontend

#endif // MEMPROF_PASS_AST_CALLEES_H
