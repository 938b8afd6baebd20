//===- StandardNodes.h - The inner types of containers ----------*- C++ -*-===//

#ifndef MEMPROF_PASS_AST_STANDARDNODES_H
#define MEMPROF_PASS_AST_STANDARDNODES_H

#include "ast/TypeNames.h"

namespace mprof::frontend {

/// What a type of libstdc++ or libc++ is to the user of a container.
struct StandardNode {
  std::string DisplayName; ///< Empty for any other type.
  clang::QualType Holds = {};
};

StandardNode describeStandardNode(clang::QualType Type, TypeNames &Names);

} // namespace mprof::frontend

#endif // MEMPROF_PASS_AST_STANDARDNODES_H
