//===- Inputs.h - The profiles that a command is given ----------*- C++ -*-===//

#ifndef MEMPROF_TOOL_COMMANDS_INPUTS_H
#define MEMPROF_TOOL_COMMANDS_INPUTS_H

#include "model/Profile.h"

namespace mprof {

/// Reads the profiles and, if there are several, merges them. A folder stands
/// for the profiles in it.
Profile loadProfiles(const std::vector<std::string> &Paths);

} // namespace mprof

#endif // MEMPROF_TOOL_COMMANDS_INPUTS_H
