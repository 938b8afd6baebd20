//===- Origins.h - Where a pointer came from --------------------*- C++ -*-===//
//
// Follows a pointer backwards, through casts, arithmetic, variables and helpers
// that return their argument, to the calls that may have yielded its block.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_FRONTEND_ORIGINS_H
#define MEMPROF_PASS_FRONTEND_ORIGINS_H

#include "ast/FunctionBody.h"

#include <map>

namespace mprof::frontend {

/// Where in a block a pointer points. Of two steps, the later kind here counts.
enum class Place : uint8_t {
  Start,       ///< `(T *)malloc(N)`
  StartAgain,  ///< `(U *)(T *)malloc(N)`: it has been a typed pointer before.
  FirstMember, ///< `&Block->First`
  Inside,      ///< `Block + 1`
};

/// A call or `new` that yields a block, or a parameter that brings one.
struct Origin {
  const clang::Expr *Call;
  const clang::ParmVarDecl *Parameter;
  Place At;
};
using Origins = llvm::SmallVector<Origin, 2>;

/// Which definitions of a variable a search takes to reach a use.
enum class Follow : uint8_t {
  /// All. That needs no control-flow graph, and finds a superset.
  AnyDefinition,
  ReachingDefinitions,
};

class OriginFinder {
public:
  explicit OriginFinder(FunctionBodies &Bodies) : Bodies(Bodies) {}

  /// The origins of any of `Pointers`. Nothing when a budget ran out.
  std::optional<Origins> find(llvm::ArrayRef<const clang::Expr *> Pointers,
                              FunctionBody &Body, Follow Which, Budget &Steps);

  /// A superset of those. It takes time linear in `Body`, and never gives up.
  Origins findPossible(llvm::ArrayRef<const clang::Expr *> Pointers,
                       FunctionBody &Body);

private:
  class Search;

  /// The parameters that `Helper` may return, `Depth` calls from the pointer.
  const std::optional<Origins> &returnedBy(FunctionBody &Helper, Follow Which,
                                           unsigned Depth);

  FunctionBodies &Bodies;
  std::map<std::tuple<const FunctionBody *, Follow, unsigned>,
           std::optional<Origins>>
      Returned;
};

} // namespace mprof::frontend

#endif // MEMPROF_PASS_FRONTEND_ORIGINS_H
