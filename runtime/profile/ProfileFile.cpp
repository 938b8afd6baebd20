//===- ProfileFile.cpp - The mapped file that holds the counts ------------===//

#include "profile/ProfileFile.h"

#include "support/Memory.h"
#include "support/Warnings.h"
#include "system/Run.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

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
char Path[PATH_MAX];
uint32_t Generation;

size_t limitOf(int Resource) {
  rlimit Limit = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(Resource, &Limit);
  return Limit.rlim_cur;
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
  while (ftruncate(Open.descriptor(), static_cast<off_t>(Wanted)) != 0)
    if (errno != EINTR)
      return errno;
  Length = Wanted;
  if (Mapped >= Wanted)
    return 0;
  const size_t Bytes = roundUp(Wanted, SegmentBytes) - Mapped;
  const long Start = syscall(SYS_mmap, nullptr, Bytes, PROT_READ | PROT_WRITE,
                             MAP_SHARED, Open.descriptor(), Mapped);
  if (Start == -1)
    return errno;
  // Reading ahead would fill the page cache with the file's holes.
  madvise(reinterpret_cast<void *>(Start), Bytes, MADV_RANDOM);
  for (size_t At = 0; At < Bytes; At += SegmentBytes, Mapped += SegmentBytes)
    Segments[Mapped >> SegmentShift] = reinterpret_cast<char *>(Start + At);
  return 0;
}

File reopen() {
  File Open(Path, O_RDWR | O_NOFOLLOW | O_NONBLOCK);
  if (Open && identityOf(Open.descriptor()) != Identity)
    return File::failure(ENOENT);
  return Open;
}

/// Has the kernel find disk space for pages that hold no record yet. A store
/// would get SIGBUS where this gets an error.
bool populate(char *Pages, size_t Bytes) {
  int Result = 0;
  do
    Result = madvise(Pages, Bytes, MADV_POPULATE_WRITE);
  while (Result != 0 && errno == EINTR);
  if (Result == 0 || errno != EINVAL)
    return Result == 0;
  // Before Linux 5.14, any system call that writes there will do.
  for (size_t At = 0; At < Bytes; At += pageSize()) {
    if (syscall(SYS_clock_gettime, CLOCK_MONOTONIC, Pages + At) != 0)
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
    if (syscall(SYS_mmap, profileAt(At), Stop - At, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0L) == -1)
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
    warnAloud("cannot grow the profile ", Path, ": ", describeError(Error),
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

void unmapAll() {
  for (; Mapped > 0; Mapped -= SegmentBytes)
    munmap(Segments[(Mapped >> SegmentShift) - 1], SegmentBytes);
  Used = Committed = Length = 0;
  HasFile = FileIsBehind = false;
}

void createFile() {
  const File Created = createProfile(Path);
  int Error = Created.error();
  if (Created) {
    Identity = identityOf(Created.descriptor());
    Error = extendFile(Created, sizeof(format::Header));
    if (!Error)
      Error = commitInFile(sizeof(format::Header));
    HasFile = !Error;
    if (Error) {
      unmapAll();
      unlink(Path);
    }
  }
  if (Error)
    say("cannot write the profile ", Path, ": ", describeError(Error));
}

void putRecordHead(size_t Offset, format::Kind Kind, size_t Bytes) {
  *reinterpret_cast<format::Record *>(profileAt(Offset)) = {
      Kind, static_cast<uint32_t>(Bytes)};
}

} // namespace

bool openProfile() {
  unmapAll();
  ++Generation;
  createFile();
  if (!commit(sizeof(format::Header)))
    return false;
  format::Header &Header = profileHeader();
  Header.Version = format::Version;
  Header.HeaderBytes = Header.UsedBytes = Used = sizeof Header;
  Header.Pid = getpid();
  Header.RunId = runId();
  keepWarningsIn(Header);
  memcpy(Header.Magic, format::Magic, sizeof Header.Magic);
  return true;
}

uint32_t profileGeneration() { return Generation; }

const char *profilePath() { return HasFile ? Path : nullptr; }

bool isProfileFile(const char *Path) {
  return HasFile && identityOf(File(Path, O_PATH).descriptor()) == Identity;
}

format::Ref appendRecord(const void *Head, size_t HeadBytes, size_t Alignment,
                         size_t TailBytes, const void *Tail) {
  const size_t Bytes = roundUp(HeadBytes + TailBytes, format::RecordAlignment);
  size_t Start = roundUp(Used, Alignment);
  if (Start + Bytes > roundUp(Start + 1, SegmentBytes))
    Start = roundUp(Start, SegmentBytes);
  if (Bytes > SegmentBytes || Start + Bytes > MaxProfileBytes) {
    warnAloud("the profile is full, and lacks the stacks and types that first "
              "allocate from here; set MEMPROF_SAMPLE, or use fewer labels");
    return 0;
  }
  if (!commit(Start + Bytes)) {
    warnOfNoMemory();
    return 0;
  }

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
  if (Open && ftruncate(Open.descriptor(), static_cast<off_t>(Used)) == 0)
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
