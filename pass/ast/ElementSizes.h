//===- ElementSizes.h - Functions that are handed a sizeof ------*- C++ -*-===//
//
// Generic containers learn their element's size from an argument, and keep the
// block that they make:
//
//   list_init(&list, 20, sizeof(Row));
//   list->items = malloc(room * each);
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_AST_ELEMENTSIZES_H
#define MEMPROF_PASS_AST_ELEMENTSIZES_H

#include "ast/FunctionBody.h"

namespace mprof::frontend {

/// Whether `Call` looks like the first of those lines.
bool mayStoreElements(const clang::CallExpr &Call);

/// Whether it may make room for more elements than it is asked for. `Caller`
/// may be null.
bool growsContainer(const clang::CallExpr &Call,
                    const clang::FunctionDecl *Caller);

/// Whether it is a relative of `calloc`.
bool multipliesArguments(const clang::CallExpr &Call);

} // namespace mprof::frontend

#endif // MEMPROF_PASS_AST_ELEMENTSIZES_H
