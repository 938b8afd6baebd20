//===- Run.cpp - A process and its descendants ----------------------------===//

#include "system/Run.h"

#include "support/Warnings.h"
#include "system/ProcessInfo.h"
#include "tables/InternTable.h"

#include "memprof/profile_format.h"
#include "memprof/run_variable.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

namespace mprof::rt {
namespace {

/// The parts of MEMPROF_RUN.
struct {
  uint64_t Id, FirstPid, PatternHash;
  char Folder[PATH_MAX];
} Run;

const char *Pattern;
char Program[NAME_MAX + 1];
bool WantsNoProfile;

bool parseRun(std::string_view Shared, uint64_t PatternHash) {
  for (uint64_t *Number : {&Run.Id, &Run.FirstPid, &Run.PatternHash}) {
    *Number = consumeNumber(Shared);
    if (!Shared.starts_with(':'))
      return false;
    Shared.remove_prefix(1);
  }
  Text(Run.Folder) << Shared;
  return Run.PatternHash == PatternHash;
}

enum class Occupant { Nobody, SameRun, OtherLiveRun };

Occupant occupantOf(const char *Path) {
  static format::Header Found;
  if (checkReplaceable(Path) != 0)
    return Occupant::Nobody;
  const File Existing(Path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  // The writer's mapping keeps its lock.
  const bool IsLocked = flock(Existing.descriptor(), LOCK_SH | LOCK_NB) != 0 &&
                        errno == EWOULDBLOCK;
  if (Existing.read(&Found, sizeof Found).size() != sizeof Found ||
      memcmp(Found.Magic, format::Magic, sizeof Found.Magic) != 0)
    return IsLocked ? Occupant::OtherLiveRun : Occupant::Nobody;
  // An `exec` may have dropped MEMPROF_RUN.
  const auto Pid = static_cast<pid_t>(Found.Pid);
  if (Found.RunId == Run.Id ||
      (Pid == getpid() && Found.StartUnixMicros >= processStartUnixMicros()))
    return Occupant::SameRun;
  return IsLocked && !(Found.Flags & format::Finished) &&
                 (kill(Pid, 0) == 0 || errno == EPERM)
             ? Occupant::OtherLiveRun
             : Occupant::Nobody;
}

/// Makes runs that start at once on one path take turns. It soon gives up, as
/// the lock may be the user's.
File lockFolderOfProfile(char *Scratch) {
  if (strstr(Pattern, "%p") || static_cast<uint64_t>(getpid()) != Run.FirstPid)
    return {};
  Text Name(Scratch, PATH_MAX);
  expandPath(Pattern, Name);
  Scratch[Name.view().rfind('/') + 1] = 0;
  File Folder(Scratch, O_RDONLY | O_DIRECTORY);
  const timespec Pause = {0, 500'000};
  for (int Tries = 0; Tries < 200; ++Tries) {
    if (flock(Folder.descriptor(), LOCK_EX | LOCK_NB) == 0 ||
        errno != EWOULDBLOCK)
      break;
    syscall(SYS_nanosleep, &Pause, nullptr);
  }
  return Folder;
}

} // namespace

void joinRun(const Options &Given) {
  Pattern = Given.Output ? Given.Output : run::DefaultPattern;
  Text(Program) << programName();
  // A set-uid program must not make files where its caller chooses.
  WantsNoProfile = Given.Output ? strcmp(Given.Output, "/dev/null") == 0
                                : getauxval(AT_SECURE) || startedByBuildTool();
  const uint64_t PatternHash = run::hashOfPattern(Pattern);
  if (Given.Run && parseRun(Given.Run, PatternHash))
    return;
  timespec Now = {};
  syscall(SYS_clock_gettime, CLOCK_REALTIME, &Now);
  Run.Id = hashOf(getpid(), Now.tv_sec, Now.tv_nsec);
  Run.FirstPid = getpid();
  Run.PatternHash = PatternHash;
  if (syscall(SYS_getcwd, Run.Folder, sizeof Run.Folder) < 0 ||
      Run.Folder[0] != '/')
    Text(Run.Folder) << ".";
}

void shareRun() {
  static char Setting[PATH_MAX + 96];
  Text(Setting) << "MEMPROF_RUN=" << Run.Id << ":" << Run.FirstPid << ":"
                << Run.PatternHash << ":" << Run.Folder;
  putenv(Setting);
}

uint64_t runId() { return Run.Id; }

void expandPath(const char *Pattern, Text &Path) {
  if (*Pattern != '/')
    Path << Run.Folder << (strcmp(Run.Folder, "/") == 0 ? "" : "/");
  const auto Pid = static_cast<uint64_t>(getpid());
  bool NamesProcess = Pid == Run.FirstPid;
  for (const char *At = Pattern; *At; ++At) {
    const char Escape = At[0] == '%' ? At[1] : '\0';
    if (Escape == 'p')
      Path << Pid;
    else if (Escape == 'e')
      Path << Program;
    else
      Path << std::string_view(At, 1);
    NamesProcess |= Escape == 'p';
    At += Escape == 'p' || Escape == 'e' || Escape == '%';
  }
  if (!NamesProcess)
    Path << "." << Pid;
}

File createProfile(char *Path) {
  if (WantsNoProfile)
    return File::failure(0);
  const File Turn = lockFolderOfProfile(Path);
  uint64_t Image = 0;
  bool GivesWay = false;
  for (;;) {
    Text Name(Path, PATH_MAX);
    expandPath(Pattern, Name);
    if (GivesWay)
      Name << "." << static_cast<uint64_t>(getpid());
    if (Image)
      Name << "." << Image;
    if (Name.overflowed())
      return File::failure(ENAMETOOLONG);
    const Occupant Found = occupantOf(Path);
    if (Found == Occupant::Nobody)
      break;
    if (Found == Occupant::OtherLiveRun && !GivesWay)
      GivesWay = true;
    else
      ++Image;
  }
  File Created = createPrivateFile(Path);
  if (Created)
    flock(Created.descriptor(), LOCK_EX | LOCK_NB);
  if (Created && GivesWay)
    say("another running process writes ", Pattern, "; this one writes ", Path);
  return Created;
}

} // namespace mprof::rt
