//===- ReachingDefinitions.h - Where a local got its value ------*- C++ -*-===//
//
// Most variables are set once, so the control-flow graph is built only when
// one that is set more often is asked about.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_FRONTEND_REACHINGDEFINITIONS_H
#define MEMPROF_PASS_FRONTEND_REACHINGDEFINITIONS_H

#include "clang/AST/Expr.h"

#include <memory>

namespace mprof::frontend {

struct Definition {
  enum Kind : uint8_t {
    Parameter, ///< The value that the function was called with.
    Value,     ///< `By` is what it is initialised with or assigned.
    Update,    ///< `By` is a compound assignment, `++` or `--`.
    Output,    ///< `By` is a call that takes its address, and sets it.
    Shared,    ///< `By` is a call that takes it by reference, and may set it.
    Unknown,   ///< Its address is at large.
  };

  Kind Is;
  const clang::Expr *By;
  const clang::Expr *At; ///< Where it takes effect.
};

using Definitions = llvm::SmallVector<const Definition *, 2>;

class ReachingDefinitions {
public:
  explicit ReachingDefinitions(const clang::FunctionDecl *Function);
  ~ReachingDefinitions();

  /// All definitions are added before any is asked for.
  void add(const clang::VarDecl &Variable, Definition New) {
    ByVariable[&Variable].push_back(New);
  }

  Definitions allOf(const clang::VarDecl &Variable) const;

  /// Those whose value `Use` may read.
  Definitions reaching(const clang::VarDecl &Variable, const clang::Expr &Use);

private:
  struct Graph;

  const clang::FunctionDecl *Function;
  llvm::DenseMap<const clang::VarDecl *, llvm::SmallVector<Definition, 1>>
      ByVariable;
  std::unique_ptr<Graph> Flow;
};

} // namespace mprof::frontend

#endif // MEMPROF_PASS_FRONTEND_REACHINGDEFINITIONS_H
