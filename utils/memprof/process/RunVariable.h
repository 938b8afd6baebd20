//===- RunVariable.h - Starts a run as the runtime would --------*- C++ -*-===//
//
// Every profile of the run then carries an id that we know, even when the first
// process has no runtime.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_PROCESS_RUNVARIABLE_H
#define MEMPROF_TOOL_PROCESS_RUNVARIABLE_H

#include <cstdint>
#include <string>

namespace mprof {

uint64_t makeRunId();

/// Sets MEMPROF_RUN, with this process as the run's first. `Pattern` is the
/// value of MEMPROF_OUTPUT.
void startRun(uint64_t Id, const std::string &Pattern);

} // namespace mprof

#endif // MEMPROF_TOOL_PROCESS_RUNVARIABLE_H
