//===- Inputs.h - The profiles that a command is given ----------*- C++ -*-===//

#ifndef MEMPROF_TOOL_COMMANDS_INPUTS_H
#define MEMPROF_TOOL_COMMANDS_INPUTS_H

#include "watch/Moment.h"

namespace mprof {

/// Replaces each folder by the profiles in it. Where processes' own profiles
/// are among them, merged ones and snapshots are skipped, and pipes and the
/// like always are, with a note.
std::vector<std::string> listProfiles(const std::vector<std::string> &Paths);

/// Reads what `listProfiles` gives and, if there are several, merges them.
Profile loadProfiles(const std::vector<std::string> &Paths,
                     bool KeepsProcesses = false);

/// What the running processes of `Target` hold, as `Seen` finds them. If there
/// are none: those that have just ended, or at first whatever `Target` names.
Moment loadMoment(const std::string &Target, Watch &Seen, bool KeepsProcesses);

/// One such reading, marked as a snapshot.
Moment takeSnapshot(const std::string &Target);

} // namespace mprof

#endif // MEMPROF_TOOL_COMMANDS_INPUTS_H
