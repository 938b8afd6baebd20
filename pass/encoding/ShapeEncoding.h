//===- ShapeEncoding.h - Shapes on their way to the pass --------*- C++ -*-===//
//
// Clang reads a variable's annotation at once, but what its pointers point to
// is complete only at the end of the file. So a variable's annotation is just a
// token. The records of memprof/shape_format.h come last, as the annotation of
// a variable that exists only to carry them, and there a VariableRecord has a
// token for its symbol. A precompiled header brings a carrier of its own.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_SHAPEENCODING_H
#define MEMPROF_PASS_SHAPEENCODING_H

#include "memprof/shape_format.h"

namespace mprof::pass {

inline constexpr llvm::StringLiteral VariableTokenPrefix = "mprof.variable:";
inline constexpr llvm::StringLiteral ShapeRecordsPrefix = "mprof.shapes:";

} // namespace mprof::pass

#endif // MEMPROF_PASS_SHAPEENCODING_H
