//===- FunctionModules.h - Which module has each function -------*- C++ -*-===//
//
// A profile has names and no addresses, so the modules' symbols must tell.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_SHAPES_FUNCTIONMODULES_H
#define MEMPROF_TOOL_SHAPES_FUNCTIONMODULES_H

#include "capture/Capture.h"

#include <span>

namespace mprof {

/// Sets Function::Module where there is no doubt, and adds the functions of
/// model/TrimCalls.h that the process has.
void findFunctionModules(std::span<const LoadedModule> Modules, Profile &P);

} // namespace mprof

#endif // MEMPROF_TOOL_SHAPES_FUNCTIONMODULES_H
