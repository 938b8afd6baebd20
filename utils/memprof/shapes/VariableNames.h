//===- VariableNames.h - From a symbol to a variable's name -----*- C++ -*-===//

#ifndef MEMPROF_TOOL_SHAPES_VARIABLENAMES_H
#define MEMPROF_TOOL_SHAPES_VARIABLENAMES_H

#include "model/Demangler.h"

namespace mprof {

/// The name in the source: qualified, but a function's static has its own name
/// alone. Empty for a vtable, a guard and the like.
std::string variableNameOf(std::string_view Symbol, Demangler &Names);

} // namespace mprof

#endif // MEMPROF_TOOL_SHAPES_VARIABLENAMES_H
