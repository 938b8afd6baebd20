//===- StandardNodes.h - The inner types of containers ----------*- C++ -*-===//

#ifndef MEMPROF_PASS_AST_STANDARDNODES_H
#define MEMPROF_PASS_AST_STANDARDNODES_H

#include "ast/Containers.h"
#include "ast/TypeNames.h"

namespace mprof::frontend {

/// What a block is to the user of a container.
struct StandardNode {
  std::string DisplayName; ///< Empty for any other type.
  clang::QualType Holds = {};
};

StandardNode describeStandardNode(const clang::ASTContext &Context,
                                  clang::QualType Type, TypeNames &Names);

/// A block in which `Class` keeps its `Role`, such as its slots. The paths of
/// `Shown` start at `Class`.
StandardNode describeStorage(const clang::ASTContext &Context,
                             clang::QualType Class, const NodeName &Shown,
                             llvm::StringRef Role, TypeNames &Names);

/// The same for a class that has no row.
StandardNode describeStorage(const clang::ASTContext &Context,
                             clang::QualType Class, TypeNames &Names);

} // namespace mprof::frontend

#endif // MEMPROF_PASS_AST_STANDARDNODES_H
