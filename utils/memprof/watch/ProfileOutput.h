//===- ProfileOutput.h - Where a command puts a new profile -----*- C++ -*-===//

#ifndef MEMPROF_TOOL_WATCH_PROFILEOUTPUT_H
#define MEMPROF_TOOL_WATCH_PROFILEOUTPUT_H

#include "model/Profile.h"

namespace mprof {

/// Throws a Failure if `Path` stands for a terminal.
void checkBinaryOutput(const std::string &Path);
/// Also if it is a running process's profile, or is sure not to be writable.
void checkProfileOutput(const std::string &Path);

/// A profile holds the command line, so only its owner may read a new file.
void writePrivateProfile(const Profile &P, const std::string &Path);

} // namespace mprof

#endif // MEMPROF_TOOL_WATCH_PROFILEOUTPUT_H
