//===- ProfilePath.cpp - Which file a process may write -------------------===//

#include "profile/ProfilePath.h"

#include "support/Memory.h"
#include "support/SystemCall.h"
#include "support/Warnings.h"
#include "system/ProcessInfo.h"
#include "system/Run.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>

#include <utility>

namespace mprof::rt {
namespace {

constexpr int ReadOnly = O_RDONLY | O_NOFOLLOW | O_NONBLOCK;

/// What is at a path. `Header` is zero unless that is a profile.
class Occupant {
public:
  Occupant(const char *Path, format::Header &Scratch) : Header(Scratch) {
    const File Existing =
        checkReplaceable(Path) ? File() : File(Path, ReadOnly);
    IsLocked = Existing && Existing.tryLock(LOCK_SH) == EWOULDBLOCK;
    IsProfile = Existing.read(&Header, sizeof Header).size() == sizeof Header &&
                memcmp(Header.Magic, format::Magic, sizeof Header.Magic) == 0;
    if (!IsProfile)
      Header = {};
  }

  bool isOfThisRun() const {
    // An `exec` may have dropped MEMPROF_RUN.
    return IsProfile && (Header.RunId == runId() ||
                         (hasOwnPid() &&
                          Header.StartUnixMicros >= processStartUnixMicros()));
  }

  bool mayHaveWriter() const {
    if (!IsProfile)
      return IsLocked;
    if (Header.Flags & format::Finished ||
        !(IsLocked || Header.Flags & format::Unlocked))
      return false;
    // The lock alone is no proof: a forked child may have inherited it.
    const bool PidIsMeaningful =
        Header.PidNamespace && Header.PidNamespace == pidNamespace();
    return !PidIsMeaningful ||
           (!hasOwnPid() && systemCall(SYS_kill, Header.Pid, 0) != -ESRCH);
  }

  bool isUsed() const { return IsProfile && !(Header.Flags & format::Unused); }

  bool isLeftOverBy(uint32_t Pid) const {
    return Header.Flags & format::Unused && Header.RunId == runId() &&
           Header.Pid == Pid && !mayHaveWriter();
  }

private:
  bool hasOwnPid() const {
    return static_cast<pid_t>(Header.Pid) == processId();
  }

  format::Header &Header;
  bool IsLocked, IsProfile;
};

Occupant occupantOf(const char *Path) {
  // Static, as the caller may be a fiber with a small stack.
  static format::Header Scratch;
  return {Path, Scratch};
}

enum class Naming { AsGiven, HasPid, TooLong };

Naming nameFile(const char *Pattern, uint64_t Pid, bool AddsPid,
                ProfilePath &Path) {
  Text Name(Path.Text);
  const bool HasPid = expandPath(Pattern, Pid, Name);
  if (AddsPid)
    Name << "." << Pid;
  if (Path.Number)
    Name << "." << Path.Number;
  if (Name.overflowed())
    return Naming::TooLong;
  return HasPid || AddsPid ? Naming::HasPid : Naming::AsGiven;
}

/// Makes runs that start at once on one path take turns. It soon gives up, as
/// the lock may be the user's.
File lockFolderOf(char *Path) {
  char *Name = strrchr(Path, '/') + 1;
  const char First = std::exchange(*Name, 0);
  File Folder(Path, O_RDONLY | O_DIRECTORY);
  *Name = First;
  const timespec Pause = {0, 500'000};
  for (int Tries = 0; Tries < 200 && Folder.tryLock(LOCK_EX) == EWOULDBLOCK;
       ++Tries)
    systemCall(SYS_nanosleep, &Pause);
  return Folder;
}

File locked(File Created) {
  if (Created)
    Created.tryLock(LOCK_EX);
  return Created;
}

} // namespace

File createProfile(const char *Pattern, ProfilePath &Path) {
  const pid_t Pid = processId();
  bool GivesWay = false;
  for (Path.Number = 0;;) {
    const Naming Named = nameFile(Pattern, Pid, GivesWay, Path);
    if (Named == Naming::TooLong)
      return File::failure(ENAMETOOLONG);
    if (Named == Naming::AsGiven) {
      const File Turn = lockFolderOf(Path.Text);
      const Occupant Found = occupantOf(Path.Text);
      if (Found.isOfThisRun())
        ++Path.Number;
      else if (!(GivesWay = Found.mayHaveWriter()))
        return locked(replaceFile(Path.Text));
      continue;
    }
    File Created = locked(createNewFile(Path.Text));
    if (Created && GivesWay)
      say("another running process writes ", Pattern, "; this one writes ",
          Path.Text);
    if (Created.error() != EEXIST)
      return Created;
    if (!occupantOf(Path.Text).isLeftOverBy(Pid) || removeFile(Path.Text) != 0)
      ++Path.Number;
  }
}

File createOutput(const char *Pattern, ProfilePath &Path) {
  for (Path.Number = 0;; ++Path.Number) {
    const Naming Named = nameFile(Pattern, processId(), false, Path);
    if (Named != Naming::HasPid)
      return Named == Naming::TooLong ? File::failure(ENAMETOOLONG)
                                      : replaceFile(Path.Text);
    if (File Created = createNewFile(Path.Text); Created.error() != EEXIST)
      return Created;
  }
}

bool isStillLocked(const char *Path) {
  return File(Path, ReadOnly).tryLock(LOCK_SH) == EWOULDBLOCK;
}

Removal removeIfUnused(uint32_t Pid, uint32_t Number) {
  struct Scratch {
    format::Header Header;
    ProfilePath Path;
  };
  auto *Space = static_cast<Scratch *>(mapPages(sizeof(Scratch)));
  if (!Space)
    return Removal::NotYet;
  Space->Path.Number = Number;
  nameFile(profilePattern(), Pid, false, Space->Path);
  const Occupant Found(Space->Path.Text, Space->Header);
  Removal Outcome = Found.isUsed() ? Removal::Never : Removal::NotYet;
  if (Found.isLeftOverBy(Pid) && removeFile(Space->Path.Text) == 0)
    Outcome = Removal::Done;
  unmapPages(Space, sizeof(Scratch));
  return Outcome;
}

} // namespace mprof::rt
