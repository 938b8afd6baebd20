//===- Watch.h - Follows processes as they come and go ----------*- C++ -*-===//
//
// A target is a profile, a folder of them, or a pid, which stands for that
// process and its descendants. A process is followed from when it is first seen
// until it ends, also if it loses its parent or its file's name.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_WATCH_WATCH_H
#define MEMPROF_TOOL_WATCH_WATCH_H

#include "model/Profile.h"
#include "watch/Writers.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <array>
#include <set>

namespace mprof {

struct Watched : OpenProfile {
  /// Its writer, by our numbering. Zero: out of sight, or none.
  uint32_t Pid = 0;
  bool IsRunning = false;

  ProcessKey key() const {
    return {Header.StartUnixMicros, Header.RunId, Header.Pid};
  }
  /// Throws a Failure if the file no longer holds this process's profile.
  Profile read() const;
  std::optional<uint64_t> residentBytes() const;
};

/// None unless `Target` is a number that no file or folder has as its name.
std::optional<uint32_t> pidNamedBy(const std::string &Target);

class Watch {
public:
  using Ending = llvm::function_ref<void(const Watched &)>;

  /// With `KeepsStills`, a named copy, or a named profile that has ended
  /// already, stays among the `members` until its file is replaced.
  explicit Watch(const std::vector<std::string> &Targets,
                 bool KeepsStills = false);

  /// Looks again. `OnEnd` gets each profile once, when it is no longer written.
  /// The first time, throws a Failure for a pid that leads to no profile.
  void update(Ending OnEnd);

  /// Oldest first.
  const std::map<ProcessKey, Watched> &members() const { return Members; }
  /// What the latest look could not count.
  const std::vector<std::string> &warnings() const { return Warnings; }
  bool followsPids() const { return !Roots.empty(); }
  /// Whether a process under a pid lives, with a profile or without.
  bool hasLiveTree() const { return HasLiveTree; }

private:
  /// Changes when a file that nobody maps does.
  using Stamp = std::array<uint64_t, 4>;
  struct Look;

  void lookAtTree(uint32_t Root, std::map<uint32_t, uint64_t> &Tree, Look &Now);
  void lookAtFolder(const std::string &Folder, Look &Now);
  /// False if the file needs no second look while it stays as it is.
  bool lookAtFile(const std::string &Path, bool IsNamed, Look &Now);
  bool isFollowed(const Watched &Found) const;
  bool admit(Watched Found, bool IsNamed, Look &Now);
  bool goesOn(const ProcessKey &Key, Watched &Member, Look &Now);
  void end(const Watched &Gone, Look &Now);

  const bool KeepsStills;
  bool IsFirstLook = true, HasLiveTree = false;
  /// Told apart at the start, so that a folder that is removed gets a warning.
  std::vector<std::string> Folders, Files;
  /// For each pid that was named, the pids and start times of its tree.
  std::map<uint32_t, std::map<uint32_t, uint64_t>> Roots;
  std::map<ProcessKey, Watched> Members;
  std::set<ProcessKey> Ended;
  std::map<std::string, Stamp> Settled;
  std::vector<std::string> Warnings;
};

} // namespace mprof

#endif // MEMPROF_TOOL_WATCH_WATCH_H
