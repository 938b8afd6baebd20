//===- Recursion.h - Recursing as deep as the source nests ------*- C++ -*-===//

#ifndef MEMPROF_PASS_AST_RECURSION_H
#define MEMPROF_PASS_AST_RECURSION_H

#include "clang/Basic/Stack.h"

namespace mprof::frontend {

/// Runs `Step`, on a fresh stack if this one is nearly full. Clang accepts
/// sources, such as 100,000 `case` labels in a row, that no stack could hold.
inline void recurse(llvm::function_ref<void()> Step) {
  clang::runWithSufficientStackSpace([] {}, Step);
}

} // namespace mprof::frontend

#endif // MEMPROF_PASS_AST_RECURSION_H
