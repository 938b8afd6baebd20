//===- CallHints.h - The hints of one function ------------------*- C++ -*-===//

#ifndef MEMPROF_PASS_FRONTEND_CALLHINTS_H
#define MEMPROF_PASS_FRONTEND_CALLHINTS_H

#include "frontend/FunctionBody.h"
#include "frontend/TypeCatalog.h"

namespace mprof::frontend {

/// What the functions of one translation unit share.
struct Unit {
  FunctionBodies Bodies;
  TypeCatalog Types;
  bool LocatesMacroArguments; ///< See ClangCompat.h.
};

/// The calls of `Body` that have a hint, and those that could be taken for
/// them.
std::vector<pass::SourceCall> findHints(FunctionBody &Body, Unit &Shared);

} // namespace mprof::frontend

#endif // MEMPROF_PASS_FRONTEND_CALLHINTS_H
