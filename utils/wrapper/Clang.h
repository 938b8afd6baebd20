//===- Clang.h - Finding the matching Clang ---------------------*- C++ -*-===//
//
// The plugin loads only into the major version of Clang that it was built for.
// Any other would fail on a missing symbol, or crash.
//
//===----------------------------------------------------------------------===//

#ifndef MPROF_WRAPPER_CLANG_H
#define MPROF_WRAPPER_CLANG_H

#include "Arguments.h"

namespace mprof::wrapper {

enum class Language { C, Cxx };

/// Returns the start of a command that runs Clang for \p Source. Throws a
/// std::runtime_error that names the version needed.
Words findClang(Language Source);

/// Returns a command for a tool that comes with that Clang, such as `llvm-ar`.
/// Throws a std::runtime_error that names it.
std::string findLLVMTool(const std::string &Name);

} // namespace mprof::wrapper

#endif // MPROF_WRAPPER_CLANG_H
