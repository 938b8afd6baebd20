//===- Process.h - Finding programs, and becoming one -----------*- C++ -*-===//
//
// The rest of MemProf is found relative to the running program. Functions that
// fail throw a std::system_error.
//
//===----------------------------------------------------------------------===//

#ifndef MPROF_WRAPPER_PROCESS_H
#define MPROF_WRAPPER_PROCESS_H

#include "Arguments.h"

namespace mprof::wrapper {

/// The prefix's lib folder.
std::string findLibDir();

/// The file that a shell would run for \p Name, with links followed, or
/// nothing.
std::string findProgram(const std::string &Name);

/// Output, signals and the exit status are then the command's own.
[[noreturn]] void execute(Words Command);

/// Returns the command's exit status, or dies of the signal that it died of.
int runToEnd(Words Command);

} // namespace mprof::wrapper

#endif // MPROF_WRAPPER_PROCESS_H
