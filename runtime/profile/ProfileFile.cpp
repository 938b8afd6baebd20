//===- ProfileFile.cpp - The mapped file that holds the counts ------------===//

#include "profile/ProfileFile.h"

#include "profile/ProfilePath.h"
#include "profile/UnusedProfiles.h"
#include "support/Lock.h"
#include "support/Memory.h"
#include "support/SystemCall.h"
#include "support/Warnings.h"
#include "system/ProcessInfo.h"
#include "system/Run.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>

#include <algorithm>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

namespace mprof::rt {
namespace {

/// The file is sparse, and this much longer than it need be: the process may
/// lose the right to open it again.
constexpr size_t HeadroomBytes = 8 * SegmentBytes;
constexpr size_t CommitStepBytes = size_t{32} << 10;

/// Used <= Committed <= Mapped, and while there is a file, Committed <= Length.
size_t Used, Committed, Mapped, Length;
bool HasFile, FileIsBehind;
FileIdentity Identity;
ProfilePath Path;

/// The header of the nearest profile in use above a forked child, until the
/// child uses its own. An unused one would not do, as it may be removed.
format::Header *Ancestor;

size_t limitOf(int Resource) {
  rlimit Limit = {RLIM_INFINITY, RLIM_INFINITY};
  systemCall(SYS_prlimit64, 0, Resource, 0, &Limit);
  return Limit.rlim_cur;
}

int resize(const File &Open, size_t Bytes) {
  long Result = 0;
  do
    Result = systemCall(SYS_ftruncate, Open.descriptor(), Bytes);
  while (Result == -EINTR);
  return errorIn(Result);
}

/// Lengthens and maps the file for at least `Needed` bytes.
int extendFile(const File &Open, size_t Needed) {
  const size_t Headroom =
      limitOf(RLIMIT_AS) == RLIM_INFINITY ? HeadroomBytes : SegmentBytes;
  // Going past the limit would raise SIGXFSZ.
  const size_t Wanted = std::min(
      {roundUp(Needed, Headroom), MaxProfileBytes, limitOf(RLIMIT_FSIZE)});
  if (Wanted < Needed)
    return EFBIG;
  if (const int Error = resize(Open, Wanted))
    return Error;
  Length = Wanted;
  if (Mapped >= Wanted)
    return 0;
  const size_t Bytes = roundUp(Wanted, SegmentBytes) - Mapped;
  const long Start = mapMemory(Bytes, MAP_SHARED, Open.descriptor(), Mapped);
  if (const int Error = errorIn(Start))
    return Error;
  // Reading ahead would fill the page cache with the file's holes.
  systemCall(SYS_madvise, Start, Bytes, MADV_RANDOM);
  for (size_t At = 0; At < Bytes; At += SegmentBytes, Mapped += SegmentBytes)
    Segments[Mapped >> SegmentShift] = reinterpret_cast<char *>(Start + At);
  return 0;
}

File reopen() {
  File Open(Path.Text, O_RDWR | O_NOFOLLOW | O_NONBLOCK);
  if (Open && identityOf(Open.descriptor()) != Identity)
    return File::failure(ENOENT);
  return Open;
}

/// Has the kernel find disk space for pages that hold no record yet. A store
/// would get SIGBUS where this gets an error.
bool populate(char *Pages, size_t Bytes) {
  long Result = 0;
  do
    Result = systemCall(SYS_madvise, Pages, Bytes, MADV_POPULATE_WRITE);
  while (Result == -EINTR);
  if (Result == 0 || Result == -EFAULT || Result == -ENOMEM)
    return Result == 0;
  // Before Linux 5.14, any system call that writes there will do. If seccomp
  // forbids that too, there is no telling.
  for (size_t At = 0; At < Bytes; At += pageSize()) {
    if (systemCall(SYS_clock_gettime, CLOCK_MONOTONIC, Pages + At) == -EFAULT)
      return false;
    memset(Pages + At, 0, sizeof(timespec));
  }
  return true;
}

int commitInFile(size_t End) {
  if (End > Length) {
    const File Open = reopen();
    if (const int Error = Open ? extendFile(Open, End) : Open.error())
      return Error;
  }
  const size_t Target = std::min(roundUp(End, CommitStepBytes), Length);
  for (size_t At = roundUp(Committed, pageSize()); At < Target;) {
    const size_t Stop = std::min(Target, roundUp(At + 1, SegmentBytes));
    if (!populate(profileAt(At), Stop - At))
      return ENOSPC;
    At = Stop;
  }
  Committed = Target;
  return 0;
}

/// Replaces the part of the mapping that has no disk space behind it.
bool leaveFileBehind() {
  FileIsBehind = true;
  for (size_t At = roundUp(Committed, pageSize()); At < Mapped;) {
    const size_t Stop = roundUp(At + 1, SegmentBytes);
    if (!replaceWithZeros(profileAt(At), Stop - At))
      return false;
    At = Stop;
  }
  Committed = Mapped;
  return true;
}

bool commit(size_t End) {
  if (End <= Committed)
    return true;
  if (HasFile && !FileIsBehind) {
    const int Error = commitInFile(End);
    if (!Error)
      return true;
    warnOfLoss("cannot grow the profile ", startOfPath(Path.Text), ": ",
               describeError(Error),
               "; it lacks the stacks and types that first allocate from here");
    if (!leaveFileBehind())
      return false;
  }
  for (; Mapped < End; Mapped += SegmentBytes)
    if (!(Segments[Mapped >> SegmentShift] =
              static_cast<char *>(mapPages(SegmentBytes))))
      return false;
  Committed = Mapped;
  return true;
}

void forgetAncestor() {
  if (Ancestor)
    systemCall(SYS_munmap, Ancestor, pageSize());
  Ancestor = nullptr;
}

void unmapAll() {
  keepWarningsIn(nullptr);
  size_t Kept = 0;
  if (HasFile && !(loadAcquire(profileHeader().Flags) & format::Unused)) {
    forgetAncestor();
    Ancestor = &profileHeader();
    Kept = pageSize();
  }
  for (size_t At = Kept; At < Mapped;) {
    const size_t Stop = roundUp(At + 1, SegmentBytes);
    systemCall(SYS_munmap, profileAt(At), Stop - At);
    At = Stop;
  }
  Used = Committed = Mapped = Length = 0;
  HasFile = FileIsBehind = false;
}

void writeHeader(uint32_t Flags) {
  format::Header &Header = profileHeader();
  Header.Version = format::Version;
  Header.HeaderBytes = Header.UsedBytes = Used = sizeof Header;
  Header.Flags = Flags;
  Header.Pid = processId();
  Header.PidNamespace = HasFile ? pidNamespace() : 0;
  Header.RunId = runId();
  keepWarningsIn(&Header);
  keepStoresInOrder();
  memcpy(Header.Magic, format::Magic, sizeof Header.Magic);
}

/// A file that a seccomp filter lets us make, but not fill, would be litter.
bool mayFillFile() {
  constexpr long SomeDescriptor = 3;
  return isAllowed(SYS_ftruncate, {SomeDescriptor, HeadroomBytes}) &&
         isAllowed(SYS_mmap, {0, HeadroomBytes, PROT_READ | PROT_WRITE,
                              MAP_SHARED, SomeDescriptor});
}

/// Returns an errno value.
int createFile(uint32_t Flags) {
  if (!mayFillFile()) {
    Text(Path.Text) << profilePattern();
    return Forbidden;
  }
  File Created = createProfile(profilePattern(), Path);
  if (!Created)
    return Created.error();
  Identity = identityOf(Created.descriptor());
  int Error = extendFile(Created, sizeof(format::Header));
  if (!Error)
    Error = commitInFile(sizeof(format::Header));
  if (Error) {
    unmapAll();
    removeFile(Path.Text);
    return Error;
  }
  HasFile = true;
  writeHeader(Flags | format::Unlocked);
  // Closing the descriptor shows whether the lock outlives it.
  Created = {};
  if (isStillLocked(Path.Text))
    clearBits(profileHeader().Flags, format::Unlocked);
  return 0;
}

void putRecordHead(size_t Offset, format::Kind Kind, size_t Bytes) {
  *reinterpret_cast<format::Record *>(profileAt(Offset)) = {
      Kind, static_cast<uint32_t>(Bytes)};
}

} // namespace

bool openProfile() {
  unmapAll();
  ++ProfileGeneration;
  if (const int Error = profilePattern() ? createFile(0) : 0) {
    say("cannot write the profile ", startOfPath(Path.Text), ": ",
        describeError(Error));
    if (Ancestor)
      setBits(Ancestor->Flags, format::LacksChild);
  }
  if (HasFile) {
    forgetAncestor();
    return true;
  }
  if (!commit(sizeof(format::Header)))
    return false;
  writeHeader(0);
  return true;
}

bool openUnusedProfile() {
  unmapAll();
  ++ProfileGeneration;
  if (!profilePattern() || !isAllowed(SYS_unlinkat, {AT_FDCWD}) ||
      createFile(format::Unused) != 0)
    return false;
  listUnusedProfile(Path.Number);
  return true;
}

void useProfile() {
  clearBits(profileHeader().Flags, format::Unused);
  unlistUnusedProfile();
  forgetAncestor();
}

bool removeUnusedProfile() {
  if (!(loadAcquire(profileHeader().Flags) & format::Unused) ||
      !isProfileFile(Path.Text) || removeFile(Path.Text) != 0)
    return false;
  unlistUnusedProfile();
  HasFile = false;
  return true;
}

std::span<char *const> mappedSegments() {
  return {Segments, Mapped / SegmentBytes};
}

const size_t &usedProfileBytes() { return Used; }

const char *profilePath() { return HasFile ? Path.Text : nullptr; }

bool isProfileFile(const char *Other) {
  return HasFile && identityOf(Other) == Identity;
}

format::Ref appendRecord(const void *Head, size_t HeadBytes, size_t Alignment,
                         size_t TailBytes, const void *Tail) {
  MEMPROF_ASSERT(RuntimeLock::isHeldByThisThread());
  const size_t Bytes = roundUp(HeadBytes + TailBytes, format::RecordAlignment);
  size_t Start = roundUp(Used, Alignment);
  if (Start + Bytes > roundUp(Start + 1, SegmentBytes))
    Start = roundUp(Start, SegmentBytes);
  if (Bytes > SegmentBytes || Start + Bytes > MaxProfileBytes) {
    warnOfLoss("the profile is full, and lacks the stacks and types that first "
               "allocate from here; set MEMPROF_SAMPLE, or use fewer labels");
    return 0;
  }
  if (!commit(Start + Bytes)) {
    warnOfNoMemory();
    return 0;
  }

  MEMPROF_ASSERT(Start + Bytes <= Committed && Committed <= Mapped);
  if (Start > Used)
    putRecordHead(Used, format::Kind::Padding, Start - Used);
  memcpy(profileAt(Start), Head, HeadBytes);
  putRecordHead(Start, static_cast<const format::Record *>(Head)->Kind, Bytes);
  if (Tail)
    memcpy(profileAt(Start) + HeadBytes, Tail, TailBytes);
  Used = Start + Bytes;
  if (!FileIsBehind)
    storeRelease(profileHeader().UsedBytes, Used);
  return Start / format::RecordAlignment;
}

void trimProfile() {
  if (!HasFile || FileIsBehind || Used > limitOf(RLIMIT_FSIZE))
    return;
  const File Open = reopen();
  if (Open && resize(Open, Used) == 0)
    Committed = Length = Used;
}

int copyProfile(format::Header &Header, const File &To) {
  Header.UsedBytes = Used;
  int Error = writeAll(To.descriptor(), &Header, sizeof Header);
  for (size_t At = sizeof Header; At < Used && !Error;) {
    const size_t Stop = std::min(Used, roundUp(At + 1, SegmentBytes));
    Error = writeAll(To.descriptor(), profileAt(At), Stop - At);
    At = Stop;
  }
  return Error;
}

} // namespace mprof::rt
