//===- UnusedProfiles.h - Children that never allocate ----------*- C++ -*-===//
//
// A forked child makes its profile at once, since it may soon lose the right
// to. Most children only go on to `exec`, and remove the file first. One that
// cannot, or is killed, leaves that to its relatives: they share a list of the
// profiles that are not yet in use. All of this is async-signal-safe.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_PROFILE_UNUSEDPROFILES_H
#define MEMPROF_RUNTIME_PROFILE_UNUSEDPROFILES_H

#include <stddef.h>
#include <stdint.h>

namespace mprof::rt {

/// Comes before a fork.
void shareUnusedProfiles();

/// `Number` is as in ProfilePath. A profile that finds the list full is not
/// listed.
void listUnusedProfile(uint32_t Number);
void unlistUnusedProfile();

/// Looks at the next `Most` profiles of other processes, and removes those
/// whose process has gone or called `exec`.
void sweepUnusedProfiles(size_t Most = SIZE_MAX);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_PROFILE_UNUSEDPROFILES_H
