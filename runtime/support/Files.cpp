//===- Files.cpp - File access that the program cannot notice -------------===//

#include "support/Files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <utility>

namespace mprof::rt {
namespace {

/// Keeps the signal that a failed write raises from reaching the program.
class WriteSignalShield {
public:
  WriteSignalShield() {
    sigset_t Shielded;
    sigemptyset(&Shielded);
    sigaddset(&Shielded, SIGPIPE);
    sigaddset(&Shielded, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &Shielded, &Before);
    sigpending(&PendingBefore);
  }
  ~WriteSignalShield() { pthread_sigmask(SIG_SETMASK, &Before, nullptr); }

  void discard(int Signal) const {
    if (sigismember(&PendingBefore, Signal))
      return;
    sigset_t Raised;
    sigemptyset(&Raised);
    sigaddset(&Raised, Signal);
    const timespec AtOnce = {};
    syscall(SYS_rt_sigtimedwait, &Raised, nullptr, &AtOnce, _NSIG / 8);
  }

private:
  sigset_t Before, PendingBefore;
};

} // namespace

File::File(const char *Path, int Flags)
    : Descriptor(static_cast<int>(syscall(SYS_openat, AT_FDCWD, Path,
                                          Flags | O_CLOEXEC | O_NOCTTY, 0600))),
      Error(Descriptor < 0 ? errno : 0) {}

File &File::operator=(File &&Other) noexcept {
  std::swap(Descriptor, Other.Descriptor);
  Error = Other.Error;
  return *this;
}

File::~File() {
  if (*this)
    syscall(SYS_close, Descriptor);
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
        syscall(SYS_read, Descriptor, Bytes + Length, Capacity - Length);
    if (Got > 0)
      Length += Got;
    else if (Got == 0 || errno != EINTR)
      break;
  }
  return {Bytes, Length};
}

FileIdentity identityOf(int Descriptor) {
  struct stat Status;
  if (fstat(Descriptor, &Status) != 0)
    return {};
  return {Status.st_dev, Status.st_ino};
}

int writeAll(int Descriptor, const void *Data, size_t Bytes) {
  const WriteSignalShield Shield;
  for (size_t Done = 0; Done < Bytes;) {
    const long Written =
        syscall(SYS_write, Descriptor, static_cast<const char *>(Data) + Done,
                Bytes - Done);
    const int Error = errno;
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
  if (lstat(Path, &Status) != 0)
    return errno == ENOENT ? 0 : errno;
  if (S_ISDIR(Status.st_mode))
    return EISDIR;
  // /dev/stdout is a link, and root could remove it.
  const bool IsSystemLink = std::string_view(Path).starts_with("/dev/") ||
                            std::string_view(Path).starts_with("/proc/");
  if (S_ISLNK(Status.st_mode) && !IsSystemLink)
    return 0;
  return S_ISREG(Status.st_mode) ? 0 : ENODEV;
}

File createPrivateFile(const char *Path) {
  File Created(Path, O_RDWR | O_CREAT | O_EXCL);
  if (Created.error() != EEXIST)
    return Created;
  if (const int Error = checkReplaceable(Path))
    return File::failure(Error);
  if (unlink(Path) != 0 && errno != ENOENT)
    return File::failure(errno);
  return {Path, O_RDWR | O_CREAT | O_EXCL};
}

const char *describeError(int Error) {
  if (Error == ENODEV)
    return "Not a file that can be mapped";
  const char *Description = strerrordesc_np(Error);
  return Description ? Description : "Unknown error";
}

} // namespace mprof::rt
