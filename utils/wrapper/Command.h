//===- Command.h - What the wrappers add ------------------------*- C++ -*-===//
//
// Surrounds the user's arguments with the plugin, the header path and the
// runtime. The user's own keep their order and their meaning.
//
//===----------------------------------------------------------------------===//

#ifndef MPROF_WRAPPER_COMMAND_H
#define MPROF_WRAPPER_COMMAND_H

#include "Arguments.h"
#include "Invocation.h"

namespace mprof::wrapper {

/// Whether the sources get the plugin.
bool instruments(const Arguments &User, const Invocation &Job);

/// Returns Clang's arguments. \p LibDir is the prefix's lib folder.
Words composeArguments(const Arguments &User, const Invocation &Job,
                       const std::string &LibDir);

} // namespace mprof::wrapper

#endif // MPROF_WRAPPER_COMMAND_H
