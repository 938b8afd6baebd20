//===- Run.cpp - A process and its descendants ----------------------------===//

#include "system/Run.h"

#include "support/SystemCall.h"
#include "system/ProcessInfo.h"
#include "system/ScanDesk.h"
#include "tables/InternTable.h"

#include "memprof/run_variable.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <time.h>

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

} // namespace

void joinRun(const Options &Given) {
  Pattern = Given.Output ? Given.Output : run::DefaultPattern;
  Text(Program) << programName();
  // A set-uid program must not make files where its caller chooses.
  WantsNoProfile = Given.Output ? strcmp(Given.Output, "/dev/null") == 0
                                : getauxval(AT_SECURE) || startedByBuildTool();
  const uint64_t PatternHash = run::hashOfPattern(Pattern);
  if (Given.Run && parseRun(Given.Run, PatternHash))
    return joinDesk(Given.Scan, Run.Id);
  // Not the program's clock, which a preloaded library may have frozen.
  timespec Now = {};
  systemCall(SYS_clock_gettime, CLOCK_REALTIME, &Now);
  Run.FirstPid = processId();
  Run.Id = hashOf(Run.FirstPid, Now.tv_sec, Now.tv_nsec);
  Run.PatternHash = PatternHash;
  if (systemCall(SYS_getcwd, Run.Folder, sizeof Run.Folder) < 0 ||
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

const char *profilePattern() { return WantsNoProfile ? nullptr : Pattern; }

bool expandPath(const char *Pattern, uint64_t Pid, Text &Path) {
  if (*Pattern != '/')
    Path << Run.Folder << (strcmp(Run.Folder, "/") == 0 ? "" : "/");
  bool HasPid = false;
  for (const char *At = Pattern; *At; ++At) {
    const char Escape = At[0] == '%' ? At[1] : '\0';
    if (Escape == 'p')
      Path << Pid;
    else if (Escape == 'e')
      Path << Program;
    else
      Path << std::string_view(At, 1);
    HasPid |= Escape == 'p';
    At += Escape == 'p' || Escape == 'e' || Escape == '%';
  }
  if (HasPid || Pid == Run.FirstPid)
    return HasPid;
  Path << "." << Pid;
  return true;
}

} // namespace mprof::rt
