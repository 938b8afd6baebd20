//===- Filing.cpp - Adds scans to a process's profile ---------------------===//

#include "moments/Filing.h"

#include "file/Writer.h"
#include "text/Failure.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

namespace mprof {
namespace {

/// Unlike `writeOutput`, this follows no link: the folder may belong to a
/// worker that has fewer rights than we do.
void writeLike(const OpenProfile &Own, const std::string &Path,
               const Profile &P) {
  namespace fs = llvm::sys::fs;
  const std::string Subject = "cannot add scans to " + Path;
  llvm::Expected<fs::TempFile> Draft = fs::TempFile::create(
      Path.substr(0, Path.rfind('/') + 1) + ".memprof-%%%%%%%%",
      fs::owner_read | fs::owner_write);
  if (!Draft)
    throw Failure(Subject, llvm::toString(Draft.takeError()));

  // A limit on the size of files must not cost the program's exit status.
  const auto Before = std::signal(SIGXFSZ, SIG_IGN);
  llvm::raw_fd_ostream Out(Draft->FD, /*shouldClose=*/false);
  writeProfile(P, Out);
  Out.flush();
  std::signal(SIGXFSZ, Before);
  int Error = Out.error().value();
  Out.clear_error();

  if (struct stat Status = {};
      Error == 0 && (fstat(Own.File->descriptor(), &Status) != 0 ||
                     fchown(Draft->FD, Status.st_uid, Status.st_gid) != 0 ||
                     fchmod(Draft->FD, Status.st_mode & ACCESSPERMS) != 0))
    Error = errno;
  // `TempFile::keep` would fall back on copying, through any link.
  if (Error == 0 && rename(Draft->TmpName.c_str(), Path.c_str()) != 0)
    Error = errno;
  llvm::consumeError(Error == 0 ? Draft->keep() : Draft->discard());
  if (Error != 0)
    throw Failure(Subject, Error);
}

} // namespace

bool isStillWritten(const OpenProfile &Own, uint32_t Process) {
  using namespace std::chrono_literals;
  if (!(Own.Header.Flags & format::Finished))
    return Writers().writerOf(Own, Process).has_value();
  // Its other threads count until it is gone.
  for (int Try = 0; Try < 200; ++Try) {
    const auto Now = Writers().profileOf(Process ? Process : Own.Header.Pid);
    if (!Now || Now->Header.StartUnixMicros != Own.Header.StartUnixMicros)
      return false;
    std::this_thread::sleep_for(5ms);
  }
  return true;
}

void replaceProfile(const OpenProfile &Own, const Profile &With) {
  const std::string &Path = Own.File->path();
  struct stat Opened = {}, Named = {};
  if (fstat(Own.File->descriptor(), &Opened) != 0 ||
      lstat(Path.c_str(), &Named) != 0 || Named.st_ino != Opened.st_ino)
    throw Failure("cannot add scans to " + Path, "it has been replaced");
  writeLike(Own, Path, With);
}

std::string writeBeside(const OpenProfile &Own, Profile Snapshot) {
  llvm::StringRef Stem = Own.File->path();
  Stem.consume_back(".mprof");
  const std::string Path = Stem.str() + ".scans.mprof";
  Snapshot.Run.Snapshot = true;
  writeLike(Own, Path, Snapshot);
  return Path;
}

} // namespace mprof
