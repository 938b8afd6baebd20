//===- Gate.h - What a limit cannot be judged on ----------------*- C++ -*-===//
//
// A profile that saw nothing is within every limit, and must not pass for that.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_COMMANDS_GATE_H
#define MEMPROF_TOOL_COMMANDS_GATE_H

#include "model/Profile.h"

namespace mprof {

/// Throws if the profile lacks its blocks. `Prefix` says which profile it is.
void requireRecording(const Profile &P, const std::string &Prefix = {});

/// Throws unless one of the profiles has such an allocator.
void requireAllocator(std::initializer_list<const Profile *> Profiles,
                      const std::string &Glob);

/// For a verdict that would rest on a peak that may be too low.
[[noreturn]] void refuseLowPeak(const std::string &Prefix = {});

} // namespace mprof

#endif // MEMPROF_TOOL_COMMANDS_GATE_H
