//===- Files.cpp - File access that the program cannot notice -------------===//

#include "support/Files.h"

#include "support/Signals.h"
#include "support/SystemCall.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <utility>

namespace mprof::rt {
namespace {

/// Keeps the signal that a failed write raises from reaching the program.
class WriteSignalShield {
public:
  WriteSignalShield() {
    systemCall(SYS_rt_sigpending, &PendingBefore, sizeof PendingBefore);
  }

  void discard(int Signal) const {
    const SignalSet Raised = setOf(Signal);
    const timespec AtOnce = {};
    if (!(PendingBefore & Raised))
      systemCall(SYS_rt_sigtimedwait, &Raised, 0, &AtOnce, sizeof Raised);
  }

private:
  const SignalsHeld Held{setOf(SIGPIPE) | setOf(SIGXFSZ)};
  SignalSet PendingBefore = 0;
};

FileIdentity identityAt(int Descriptor, const char *Path, int Flags) {
  struct stat Status;
  if (systemCall(SYS_newfstatat, Descriptor, Path, &Status, Flags) != 0)
    return {};
  return {Status.st_dev, Status.st_ino};
}

} // namespace

File::File(const char *Path, int Flags) {
  const long Result = systemCall(SYS_openat, AT_FDCWD, Path,
                                 Flags | O_CLOEXEC | O_NOCTTY, 0600);
  Error = errorIn(Result);
  Descriptor = Error ? -1 : static_cast<int>(Result);
}

File &File::operator=(File &&Other) noexcept {
  std::swap(Descriptor, Other.Descriptor);
  Error = Other.Error;
  return *this;
}

File::~File() {
  if (*this)
    systemCall(SYS_close, Descriptor);
}

File File::failure(int Error) {
  File Failed;
  Failed.Error = Error;
  return Failed;
}

std::string_view File::read(void *Buffer, size_t Capacity) const {
  auto *Bytes = static_cast<char *>(Buffer);
  size_t Length = 0;
  while (*this && Length < Capacity) {
    const long Got =
        systemCall(SYS_read, Descriptor, Bytes + Length, Capacity - Length);
    if (Got > 0)
      Length += Got;
    else if (Got != -EINTR)
      break;
  }
  return {Bytes, Length};
}

int File::tryLock(int Kind) const {
  return errorIn(systemCall(SYS_flock, Descriptor, Kind | LOCK_NB));
}

FileIdentity identityOf(int Descriptor) {
  return identityAt(Descriptor, "", AT_EMPTY_PATH);
}

FileIdentity identityOf(const char *Path) {
  return identityAt(AT_FDCWD, Path, 0);
}

int removeFile(const char *Path) {
  return errorIn(systemCall(SYS_unlinkat, AT_FDCWD, Path));
}

int writeAll(int Descriptor, const void *Data, size_t Bytes) {
  const WriteSignalShield Shield;
  for (size_t Done = 0; Done < Bytes;) {
    const long Written =
        systemCall(SYS_write, Descriptor,
                   static_cast<const char *>(Data) + Done, Bytes - Done);
    const int Error = errorIn(Written);
    if (Written >= 0) {
      Done += Written;
    } else if (Error != EINTR) {
      if (Error == EPIPE || Error == EFBIG)
        Shield.discard(Error == EPIPE ? SIGPIPE : SIGXFSZ);
      return Error;
    }
  }
  return 0;
}

int checkReplaceable(const char *Path) {
  struct stat Status;
  if (const int Error = errorIn(systemCall(SYS_newfstatat, AT_FDCWD, Path,
                                           &Status, AT_SYMLINK_NOFOLLOW)))
    return Error == ENOENT ? 0 : Error;
  if (S_ISDIR(Status.st_mode))
    return EISDIR;
  // /dev/stdout is a link, and root could remove it.
  const bool IsSystemLink = std::string_view(Path).starts_with("/dev/") ||
                            std::string_view(Path).starts_with("/proc/");
  if (S_ISLNK(Status.st_mode) && !IsSystemLink)
    return 0;
  return S_ISREG(Status.st_mode) ? 0 : ENODEV;
}

File createNewFile(const char *Path) {
  return {Path, O_RDWR | O_CREAT | O_EXCL};
}

File replaceFile(const char *Path) {
  File Created = createNewFile(Path);
  if (Created.error() != EEXIST)
    return Created;
  if (const int Error = checkReplaceable(Path))
    return File::failure(Error);
  if (const int Error = removeFile(Path); Error && Error != ENOENT)
    return File::failure(Error);
  return createNewFile(Path);
}

const char *describeError(int Error) {
  if (Error == ENODEV)
    return "Not a file that can be mapped";
  if (Error == Forbidden)
    return "The program's seccomp filter forbids it";
  const char *Description = strerrordesc_np(Error);
  return Description ? Description : "Unknown error";
}

} // namespace mprof::rt
