//===- Processes.cpp - Which process writes which profile -----------------===//

#include "commands/Processes.h"

#include "file/Glob.h"
#include "file/InputFile.h"
#include "file/Reader.h"
#include "text/Failure.h"

#include "llvm/ADT/StringExtras.h"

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

/// Goes by the inode, since a container has its own paths.
bool mapsFile(const std::string &Process, ino_t Inode) {
  const std::string Maps = readIfAllowed(Process + "/maps");
  const std::string Word = ' ' + std::to_string(Inode) + ' ';
  return llvm::any_of(llvm::split(Maps, '\n'), [&](llvm::StringRef Line) {
    return Line.contains(" rw-s ") && Line.contains(Word);
  });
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
  if (mapsFile(folderOf(Header->Pid), Status.st_ino))
    return true;
  if (!isLocked(Path))
    return false;

  // The lock is the writer's, unless all who are seen to hold it inherited it.
  bool SeesHeir = false;
  for (const std::string &Process : expandGlob("/proc/[0-9]*")) {
    if (!mapsFile(Process, Status.st_ino))
      continue;
    if (callsItself(Process, Header->Pid))
      return true;
    SeesHeir = true;
  }
  return !SeesHeir;
}

} // namespace mprof
