//===- PoolSignature.h - A line of a pools file, for one function -*- C++ -*-=//

#ifndef MEMPROF_PASS_POOLSIGNATURE_H
#define MEMPROF_PASS_POOLSIGNATURE_H

#include "ast/TypeCatalog.h"
#include "pools/PoolsFile.h"

namespace mprof::frontend {

inline constexpr char TrivialDestructor[] =
    "it is trivial, so nothing calls it";

bool hasThis(const clang::FunctionDecl &Function);

/// Why `Rule` cannot hold for `Function`, which has as many parameters. Empty
/// if it can.
std::string whyUnfit(const PoolRule &Rule, const clang::FunctionDecl &Function);

/// What the pass must know of a function that fits, but for SectionFlags.
pass::PoolFunction describePoolFunction(const PoolRule &Rule,
                                        const clang::FunctionDecl &Function,
                                        TypeCatalog &Types);

} // namespace mprof::frontend

#endif // MEMPROF_PASS_POOLSIGNATURE_H
