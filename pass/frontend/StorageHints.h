//===- StorageHints.h - Blocks that a container's code hides ----*- C++ -*-===//
//
// Two kinds of block say nothing of the elements that they are for:
//
//   Filler    (Order *)new std::aligned_storage_t<32, 8>[n]
//             It is named by the pointer that it is cast to, or else by the
//             class that keeps it. The name travels as the hint's `Cast`, which
//             outranks a `sizeof` only if that is of filler.
//   Prebuilt  d->rehash(n), in QHash<Key, Value>
//             The container's row in ast/Containers.cpp names what it makes.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_FRONTEND_STORAGEHINTS_H
#define MEMPROF_PASS_FRONTEND_STORAGEHINTS_H

#include "ast/TypeCatalog.h"
#include "frontend/ArgumentHints.h"

namespace mprof::frontend {

/// A quick test that few calls pass, and all that `hintOfMaker` knows.
bool mayMakeStorage(const clang::CallExpr &Call);

class StorageHints {
public:
  StorageHints(FunctionBodies &Bodies, OriginFinder &Pointers,
               TypeCatalog &Types)
      : Bodies(Bodies), Pointers(Pointers), Types(Types) {}

  /// The hint of a call that a row of the table names as a maker of storage.
  std::optional<pass::Hint> hintOfMaker(const clang::Expr &Call,
                                        const FunctionBody &Body);

  struct Contents {
    std::string Type = {}; ///< Encoded. Empty if this function does not say.
    abi::Fit Fit = abi::Fit::Header;
    /// The function hands it on whole, so its caller may say.
    bool IsCallers = false;
  };

  /// What the block of `Call` is for. Nothing unless it is filler.
  std::optional<Contents> contentsOf(const clang::Expr &Call,
                                     const CallFacts &Facts,
                                     llvm::ArrayRef<SizeFormula> Sizes,
                                     const FunctionBody &Body);

private:
  clang::QualType fillerOf(const clang::Expr &Call,
                           const clang::ASTContext &Context, unsigned Depth);
  std::string describeStorage(const clang::ASTContext &Context,
                              clang::QualType Class, const Container &Row,
                              const StorageRule &Rule);

  FunctionBodies &Bodies;
  OriginFinder &Pointers;
  TypeCatalog &Types;
  /// The filler that a function returns as raw memory, or null.
  llvm::DenseMap<const FunctionBody *, clang::QualType> Returned;
};

} // namespace mprof::frontend

#endif // MEMPROF_PASS_FRONTEND_STORAGEHINTS_H
