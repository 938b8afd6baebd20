//===- ReachingDefinitions.h - Where a local got its value ------*- C++ -*-===//
//
// Most variables are set once, so the control-flow graph is built only when
// one that is set more often is asked about.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_AST_REACHINGDEFINITIONS_H
#define MEMPROF_PASS_AST_REACHINGDEFINITIONS_H

#include "clang/AST/Expr.h"

#include <forward_list>
#include <memory>
#include <optional>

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

/// Valid as long as the ReachingDefinitions that gave it.
using Definitions = llvm::ArrayRef<const Definition *>;

class ReachingDefinitions {
public:
  explicit ReachingDefinitions(const clang::FunctionDecl *Function);
  ~ReachingDefinitions();

  /// All definitions are added before any is asked for.
  void add(const clang::VarDecl &Variable, Definition New);

  /// Makes `reaching` give up where it would need the graph.
  void doWithoutGraph() { MayBuildGraph = false; }

  Definitions allOf(const clang::VarDecl &Variable) const;

  /// Those whose value `Use` may read. Nothing when the budget ran out.
  std::optional<Definitions> reaching(const clang::VarDecl &Variable,
                                      const clang::Expr &Use);

private:
  class Graph;

  const clang::FunctionDecl *Function;
  std::forward_list<Definition> Storage;
  llvm::DenseMap<const clang::VarDecl *,
                 llvm::SmallVector<const Definition *, 1>>
      ByVariable;
  std::unique_ptr<Graph> Flow;
  bool MayBuildGraph = true;
};

} // namespace mprof::frontend

#endif // MEMPROF_PASS_AST_REACHINGDEFINITIONS_H
