//===- BlockHints.h - The hint of one call ----------------------*- C++ -*-===//
//
// Puts together what the call's sizes say (ArgumentHints.h) and what becomes of
// its block (BlockFlow.h). The rules about a block's pointer are here.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_FRONTEND_BLOCKHINTS_H
#define MEMPROF_PASS_FRONTEND_BLOCKHINTS_H

#include "ast/ConstantFolder.h"
#include "ast/TypeCatalog.h"
#include "frontend/BlockFlow.h"
#include "frontend/StorageHints.h"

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
  StorageHints Storage{Bodies, Pointers, Types};
  ConstantFolder Constants;
  bool LocatesMacroArguments; ///< See ClangCompat.h.
};

/// Sets `Out.Hint` if `Call` names a type or could pass one on, and
/// `Out.WhyUntyped` if the user would miss a type there.
void describeBlock(const clang::Expr &Call, const BlockUses &Uses,
                   FunctionBody &Body, Unit &Shared, pass::SourceCall &Out);

} // namespace mprof::frontend

#endif // MEMPROF_PASS_FRONTEND_BLOCKHINTS_H
