//===- Control.cpp - The rate, pauses, snapshots and scans ----------------===//

#include "api/ApiCall.h"
#include "api/Stats.h"
#include "counting/Sampler.h"
#include "profile/ProfileFile.h"
#include "recorder/Process.h"
#include "recorder/Scans.h"
#include "support/Lock.h"
#include "support/SystemCall.h"
#include "support/Warnings.h"
#include "system/Clock.h"
#include "system/Options.h"

#include "memprof/memprof.h"

#include <fcntl.h>
#include <limits.h>

#include <algorithm>

using namespace mprof;
using namespace mprof::rt;

uint64_t memprof_set_sample_bytes(uint64_t Bytes) {
  const ProfileCall Call;
  if (!Call)
    return 0;
  const uint32_t Rate = std::min<uint64_t>(Bytes, MaxSampleBytes);
  if (Rate == 0)
    warn(
        "the program set the sampling rate to 0, and those blocks are missing");
  else
    profileHeader().SampleBytes = Rate;
  return chooseRate(Rate);
}

void memprof_pause() {
  const ProfileCall Call;
  warn("the program paused recording, and blocks made meanwhile are missing");
  pauseSampling();
}

void memprof_resume() {
  const ProfileCall Call;
  if (!resumeSampling())
    warn("memprof_resume was called with no pause to end");
}

int memprof_write_snapshot(const char *Path) {
  if (!Path || !*Path)
    return EINVAL;
  const BusyScope Running;
  if (!startProcess())
    return ENOMEM;
  if (const int Error = checkReplaceable(Path))
    return Error;
  if (isProfileFile(Path))
    return EBUSY;
  const format::SystemStats System = systemStats(true);

  const RuntimeLock Locked;
  // What was at `Path` stays until the new file is whole.
  static char Partial[PATH_MAX];
  if ((Text(Partial) << Path << ".partial." << uint64_t(processId()))
          .overflowed())
    return ENAMETOOLONG;
  const File Created = replaceFile(Partial);
  if (!Created)
    return Created.error();
  static format::Header Header;
  Header = profileHeader();
  Header.Flags |= format::Snapshot;
  Header.LatestMicros = nowMicros();
  Header.System = System;
  int Error = copyProfile(Header, Created);
  if (!Error)
    Error =
        errorIn(systemCall(SYS_renameat, AT_FDCWD, Partial, AT_FDCWD, Path));
  if (Error)
    removeFile(Partial);
  return Error;
}

int memprof_scan(const char *Name) {
  const LiveFrames Live;
  return scanNow(Name, Live);
}
