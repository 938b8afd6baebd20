//===- SizeAnalysis.h - From an expression to its formula -------*- C++ -*-===//

#ifndef MEMPROF_PASS_FRONTEND_SIZEANALYSIS_H
#define MEMPROF_PASS_FRONTEND_SIZEANALYSIS_H

#include "ast/ConstantFolder.h"
#include "ast/FunctionBody.h"
#include "frontend/SizeFormula.h"

namespace mprof::frontend {

/// The integer `E` in `Body`, followed through local variables, constants and
/// the small functions that it calls. Nothing when a budget ran out.
std::optional<SizeFormula> formulaOf(const clang::Expr &E, FunctionBody &Body,
                                     FunctionBodies &Bodies,
                                     ConstantFolder &Constants);

/// Unknown for a type without a size.
SizeFormula formulaOfSizeof(const clang::ASTContext &Context,
                            clang::QualType Type);

} // namespace mprof::frontend

#endif // MEMPROF_PASS_FRONTEND_SIZEANALYSIS_H
