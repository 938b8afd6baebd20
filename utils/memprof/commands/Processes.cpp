//===- Processes.cpp - Which process writes which profile -----------------===//

#include "commands/Processes.h"

#include "file/Glob.h"
#include "file/InputFile.h"
#include "file/Reader.h"
#include "text/Failure.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <algorithm>
#include <cerrno>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace mprof {
namespace {

std::string folderOf(uint32_t Pid) { return "/proc/" + std::to_string(Pid); }

/// Empty for a process that is gone, or is not ours to look at.
std::string readIfAllowed(const std::string &Path) {
  try {
    return InputFile(Path).readAll();
  } catch (const Failure &) {
    return {};
  }
}

/// The id that the process has in its own container.
bool callsItself(const std::string &Process, uint32_t Pid) {
  const std::string Status = readIfAllowed(Process + "/status");
  const llvm::StringRef Ids =
      llvm::StringRef(Status).split("\nNSpid:").second.split('\n').first;
  if (Ids.empty())
    return Process == folderOf(Pid);
  return Ids.rsplit('\t').second == std::to_string(Pid);
}

/// Goes by the inode, since a container has its own paths. On overlayfs a
/// mapping may show the inode of the file underneath, so the path counts too.
bool mapsFile(const std::string &Process, ino_t Inode,
              llvm::StringRef RealPath) {
  const std::string Maps = readIfAllowed(Process + "/maps");
  const std::string Word = ' ' + std::to_string(Inode) + ' ';
  return llvm::any_of(llvm::split(Maps, '\n'), [&](llvm::StringRef Line) {
    return Line.contains(" rw-s ") &&
           (Line.contains(Word) || Line.substr(Line.find('/')) == RealPath);
  });
}

/// Whether each process of that pid namespace shows in our /proc.
bool seesNamespace(uint32_t Namespace) {
  constexpr ino_t Outermost = 0xeffffffc;
  struct stat Own = {};
  return stat("/proc/self/ns/pid", &Own) == 0 &&
         (Own.st_ino == Namespace || Own.st_ino == Outermost);
}

bool isLocked(const std::string &Path) {
  const int Descriptor = open(Path.c_str(), O_RDONLY | O_CLOEXEC);
  if (Descriptor < 0)
    return false;
  const bool IsHeld =
      flock(Descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(Descriptor);
  return IsHeld;
}

} // namespace

std::string profileOf(uint32_t Pid) {
  const std::string Process = folderOf(Pid);
  if (access(Process.c_str(), F_OK) != 0)
    throw Failure(std::to_string(Pid), "no such file or process");
  const std::string Maps = InputFile(Process + "/maps").readAll();
  for (const llvm::StringRef Line : llvm::split(Maps, '\n')) {
    if (!Line.contains(" rw-s "))
      continue;
    const std::string Path = Line.substr(Line.find('/')).str();
    if (const auto Header = peekHeader(Path);
        Header && callsItself(Process, Header->Pid))
      return Path;
  }
  throw Failure("process " + std::to_string(Pid), "it is writing no profile");
}

bool isBeingWritten(const std::string &Path) {
  const std::optional<format::Header> Header = peekHeader(Path);
  struct stat Status = {};
  if (!Header || stat(Path.c_str(), &Status) != 0 ||
      (Header->Flags & (format::Finished | format::Snapshot | format::Merged)))
    return false;
  llvm::SmallString<128> RealPath;
  if (llvm::sys::fs::real_path(Path, RealPath))
    return false;
  if (mapsFile(folderOf(Header->Pid), Status.st_ino, RealPath))
    return true;
  const bool IsLocked = isLocked(Path);
  if (!IsLocked && !(Header->Flags & format::Unlocked))
    return false;

  // The lock is the writer's, unless all who are seen to hold it inherited it.
  bool SeesHeir = false;
  for (const std::string &Process : expandGlob("/proc/[0-9]*")) {
    if (!mapsFile(Process, Status.st_ino, RealPath))
      continue;
    if (callsItself(Process, Header->Pid))
      return true;
    SeesHeir = true;
  }
  // With no lock to go by, a writer that is out of sight is taken to live.
  return !SeesHeir && (IsLocked || !seesNamespace(Header->PidNamespace));
}

} // namespace mprof
