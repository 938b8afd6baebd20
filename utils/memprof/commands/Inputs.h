//===- Inputs.h - The profiles that a command is given ----------*- C++ -*-===//

#ifndef MEMPROF_TOOL_COMMANDS_INPUTS_H
#define MEMPROF_TOOL_COMMANDS_INPUTS_H

#include "model/Profile.h"

namespace mprof {

/// Replaces each folder by the profiles in it. Where processes' own profiles
/// are among them, merged ones and snapshots are skipped, and pipes and the
/// like always are, with a note unless quiet.
std::vector<std::string> listProfiles(const std::vector<std::string> &Paths,
                                      bool IsQuiet = false);

/// Reads what `listProfiles` gives and, if there are several, merges them.
Profile loadProfiles(const std::vector<std::string> &Paths);

} // namespace mprof

#endif // MEMPROF_TOOL_COMMANDS_INPUTS_H
