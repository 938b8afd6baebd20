//===- ProfilePath.h - Which file a process may write -----------*- C++ -*-===//
//
// No process replaces a profile that may still be wanted:
//
//   the path has a pid in it     never replaced; the newcomer adds .1, .2, ...
//   it holds one of this run     the same
//   its writer may be alive      the newcomer adds .PID, and says so
//   anything else                replaced, as any output file would be
//
// A writer's `flock` lasts as long as its mapping, and is seen from any
// container. On overlayfs it goes with the descriptor, so there the header says
// `Unlocked`, and only a process in the same pid namespace can tell that the
// writer is gone.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_PROFILE_PROFILEPATH_H
#define MEMPROF_RUNTIME_PROFILE_PROFILEPATH_H

#include "support/Files.h"

#include "memprof/profile_format.h"

#include <limits.h>

namespace mprof::rt {

struct ProfilePath {
  char Text[PATH_MAX];
  uint32_t Number; ///< What was added to tell it from another's, or 0.
};

/// Creates and locks this process's profile. Needs the runtime lock.
File createProfile(const char *Pattern, ProfilePath &Path);

/// Creates a file of this process's, by the first and last rules above.
File createOutput(const char *Pattern, ProfilePath &Path);

/// Whether the lock that `createProfile` took has outlived its descriptor.
bool isStillLocked(const char *Path);

enum class Removal { Done, NotYet, Never };

/// Removes a profile of this run's process `Pid`, if it was never used and its
/// writer is gone. Async-signal-safe.
Removal removeIfUnused(uint32_t Pid, uint32_t Number);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_PROFILE_PROFILEPATH_H
