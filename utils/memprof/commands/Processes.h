//===- Processes.h - Which process writes which profile ---------*- C++ -*-===//
//
// A process keeps its profile mapped, and the mapping holds an flock. A forked
// child has both until it first allocates. The pid in a profile may be another
// container's, so it proves nothing by itself.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_COMMANDS_PROCESSES_H
#define MEMPROF_TOOL_COMMANDS_PROCESSES_H

#include <cstdint>
#include <string>

namespace mprof {

/// The profile that the process writes. Throws a Failure if there is none.
std::string profileOf(uint32_t Pid);

/// Whether the process that made this profile still counts in it.
bool isBeingWritten(const std::string &Path);

} // namespace mprof

#endif // MEMPROF_TOOL_COMMANDS_PROCESSES_H
