//===- MemoryLocking.cpp - mlockall, without the runtime's memory ---------===//

#include "recorder/MemoryLocking.h"

#include "profile/ProfileFile.h"
#include "support/Lock.h"
#include "support/Memory.h"
#include "support/SystemCall.h"
#include "support/ThreadLocal.h"
#include "support/Warnings.h"
#include "system/NextSymbol.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>

namespace mprof::rt {
namespace {

struct Range {
  uintptr_t Start, End;
};

Range rangeAt(const void *Start, size_t Bytes) {
  const auto Address = reinterpret_cast<uintptr_t>(Start);
  return {Address, Address + Bytes};
}

template <class Visitor> void forEachRuntimeRange(Visitor Visit) {
  for (const LastingMapping *M = lastingMappings(); M; M = M->Next)
    Visit(Range{M->Start, M->End});
  for (const char *Segment : mappedSegments())
    Visit(rangeAt(Segment, SegmentBytes));
}

/// The process's mappings, less the runtime's.
class ProgramMappings {
public:
  explicit ProgramMappings(Range Library) : Library(Library) {
    while ((Text = static_cast<char *>(mapPages(Capacity))) &&
           File("/proc/self/maps", O_RDONLY).read(Text, Capacity).size() ==
               Capacity) {
      unmapPages(Text, Capacity);
      Capacity *= 4;
    }
  }
  ~ProgramMappings() { unmapPages(Text, Capacity); }
  ProgramMappings(const ProgramMappings &) = delete;
  ProgramMappings &operator=(const ProgramMappings &) = delete;

  bool areKnown() const { return Text && *Text; }

  template <class Visitor> void forEach(Visitor Visit) const {
    // Each line starts `START-END`.
    for (char *At = Text; At && At[1]; At = strchr(At, '\n')) {
      const uintptr_t Start = strtoul(At, &At, 16);
      visitOutsideRuntime({Start, strtoul(At + 1, &At, 16)}, Visit);
    }
  }

private:
  /// The kernel joins neighbours, so one line may cover both kinds.
  template <class Visitor>
  void visitOutsideRuntime(Range Rest, Visitor Visit) const {
    while (Rest.Start < Rest.End) {
      Range Skipped = {Rest.End, Rest.End};
      const auto Consider = [&](Range OfRuntime) {
        if (OfRuntime.End > Rest.Start && OfRuntime.Start < Skipped.Start)
          Skipped = OfRuntime;
      };
      forEachRuntimeRange(Consider);
      Consider(Library);
      Consider(rangeAt(Text, Capacity));
      if (Skipped.Start > Rest.Start)
        Visit(Range{Rest.Start, Skipped.Start});
      Rest.Start = Skipped.End;
    }
  }

  const Range Library;
  size_t Capacity = size_t{64} << 10;
  char *Text = nullptr;
};

/// Does what the kernel would have done without the runtime.
long lockOneByOne(int Flags, Range Library) {
  const ProgramMappings Mappings(Library);
  if (!Mappings.areKnown() || !isAllowed(SYS_mlock2, {})) {
    say("mlockall may have failed because of the profiler's own memory; mount "
        "/proc, or raise the limit (ulimit -l)");
    return -ENOMEM;
  }
  size_t Bytes = 0;
  Mappings.forEach([&Bytes](Range R) { Bytes += R.End - R.Start; });
  rlimit Limit = {};
  systemCall(SYS_prlimit64, 0, RLIMIT_MEMLOCK, 0, &Limit);
  if (Bytes > Limit.rlim_cur)
    return -ENOMEM;

  if (Flags & MCL_FUTURE)
    systemCall(SYS_mlockall, Flags & ~MCL_CURRENT);
  else
    systemCall(SYS_munlockall);
  // As in the kernel, pages that cannot be brought in are no error.
  Mappings.forEach([Flags](Range R) {
    systemCall(SYS_mlock2, R.Start, R.End - R.Start,
               Flags & MCL_ONFAULT ? MLOCK_ONFAULT : 0);
  });
  return 0;
}

/// Empty where the runtime is part of the executable.
Range runtimeLibrary() {
  const LoadedObject Self = objectHoldingAfterFork(&Segments);
  return *Self.Path ? Range{Self.Start, roundUp(Self.End, pageSize())}
                    : Range{};
}

} // namespace

long lockProgramsMemory(int Flags) {
  const BusyScope Running;
  const Range Library = runtimeLibrary();
  const RuntimeLock Locked;
  long Result = unfilteredSystemCall(SYS_mlockall, {Flags});
  if (Result == -ENOMEM && Flags & MCL_CURRENT)
    Result = lockOneByOne(Flags, Library);
  else if (Result == 0)
    forEachRuntimeRange(
        [](Range R) { systemCall(SYS_munlock, R.Start, R.End - R.Start); });
  if (Result == 0 && Flags & MCL_FUTURE)
    keepNewMappingsUnlocked();
  return Result;
}

} // namespace mprof::rt
