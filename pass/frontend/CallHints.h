//===- CallHints.h - The hints of one function ------------------*- C++ -*-===//

#ifndef MEMPROF_PASS_FRONTEND_CALLHINTS_H
#define MEMPROF_PASS_FRONTEND_CALLHINTS_H

#include "frontend/ArenaNotes.h"
#include "frontend/ConstantFolder.h"
#include "frontend/Origins.h"
#include "frontend/TypeCatalog.h"

namespace mprof::frontend {

/// What the functions of one translation unit share.
struct Unit {
  Unit(const clang::ASTContext &Context, bool LocatesMacroArguments)
      : Types(Context), Constants(Context),
        LocatesMacroArguments(LocatesMacroArguments) {}

  FunctionBodies Bodies;
  OriginFinder Pointers{Bodies};
  ArenaNotes Notes{Bodies};
  TypeCatalog Types;
  ConstantFolder Constants;
  bool LocatesMacroArguments; ///< See ClangCompat.h.
};

/// The calls of `Body` that have a hint, and those that could be taken for
/// them.
std::vector<pass::SourceCall> findHints(FunctionBody &Body, Unit &Shared);

} // namespace mprof::frontend

#endif // MEMPROF_PASS_FRONTEND_CALLHINTS_H
