//===- Writers.cpp - Which process writes which profile -------------------===//

#include "watch/Writers.h"

#include "file/Reader.h"
#include "text/Failure.h"

#include "llvm/ADT/StringRef.h"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <filesystem>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace mprof {
namespace {

/// Goes by the inode, since a container has its own paths. On overlayfs a
/// mapping may show the inode of the file underneath, so the path counts too.
class FileMatcher {
public:
  explicit FileMatcher(const InputFile &File) {
    fstat(File.descriptor(), &Status);
    std::error_code Unknown;
    RealPath = std::filesystem::read_symlink(
        "/proc/self/fd/" + std::to_string(File.descriptor()), Unknown);
  }

  bool isIn(const AddressSpace &Space) const {
    return std::ranges::any_of(Space.Files, [&](const SharedFile &Mapped) {
      return Mapped.Inode == Status.st_ino || Mapped.Path == RealPath;
    });
  }

private:
  struct stat Status = {};
  std::string RealPath;
};

bool couldHaveWritten(uint32_t Pid, const format::Header &Header) {
  const uint64_t Namespace = pidNamespaceOf(Pid);
  return innerPidOf(Pid) == Header.Pid &&
         (Namespace == 0 || Header.PidNamespace == 0 ||
          Namespace == Header.PidNamespace);
}

/// Whether each process of that pid namespace shows in our /proc.
bool seesNamespace(uint32_t Namespace) {
  constexpr uint64_t Outermost = 0xeffffffc;
  const uint64_t Own = pidNamespaceOf(getpid());
  return Own != 0 && (Own == Namespace || Own == Outermost);
}

bool isLocked(const InputFile &File) {
  if (flock(File.descriptor(), LOCK_SH | LOCK_NB) != 0)
    return errno == EWOULDBLOCK;
  flock(File.descriptor(), LOCK_UN);
  return false;
}

/// The ways that may lead to a mapped file from here.
std::vector<std::string> pathsTo(const SharedFile &Mapped, uint32_t Pid) {
  const std::string &Path = Mapped.Path;
  if (!Path.ends_with(" (deleted)"))
    return {procFolder(Pid) + "/root" + Path, Path};
  // Shared memory is the program's own business.
  if (Path.starts_with("/dev/zero") || Path.starts_with("/SYSV") ||
      Path.starts_with("/memfd:") || Path.starts_with("/anon_"))
    return {};
  return {procFolder(Pid) + "/map_files/" + Mapped.Range};
}

} // namespace

uint64_t unixMicros() {
  using namespace std::chrono;
  return duration_cast<microseconds>(system_clock::now().time_since_epoch())
      .count();
}

std::optional<OpenProfile> openProfile(const std::string &Path) {
  struct stat Status = {};
  if (Path == "-" || stat(Path.c_str(), &Status) != 0 ||
      !S_ISREG(Status.st_mode))
    return std::nullopt;
  try {
    auto File = std::make_shared<InputFile>(Path);
    return OpenProfile{File, readHeader(*File)};
  } catch (const Failure &) {
    return std::nullopt;
  }
}

const AddressSpace &Writers::spaceOf(uint32_t Pid) {
  const auto [Known, IsNew] = Spaces.try_emplace(Pid);
  if (IsNew)
    Known->second = addressSpaceOf(Pid);
  return Known->second;
}

std::optional<OpenProfile> Writers::profileOf(uint32_t Pid) {
  for (const SharedFile &Mapped : spaceOf(Pid).Files)
    for (const std::string &Path : pathsTo(Mapped, Pid))
      if (auto Found = openProfile(Path);
          Found && couldHaveWritten(Pid, Found->Header))
        return Found;
  return std::nullopt;
}

std::vector<uint32_t> Writers::holdersOf(const InputFile &File) {
  if (All.empty())
    All = listProcesses();
  const FileMatcher Matcher(File);
  std::vector<uint32_t> Holders;
  for (const ProcessEntry &Process : All)
    if (Matcher.isIn(spaceOf(Process.Pid)))
      Holders.push_back(Process.Pid);
  return Holders;
}

std::optional<uint32_t> Writers::writerOf(const OpenProfile &Of,
                                          uint32_t Guess) {
  const format::Header &Header = Of.Header;
  if (Header.Flags & format::Finished || isCopy(Header))
    return std::nullopt;
  const FileMatcher Matcher(*Of.File);
  const auto IsWriter = [&](uint32_t Pid) {
    return Matcher.isIn(spaceOf(Pid)) && couldHaveWritten(Pid, Header);
  };
  if (const uint32_t Likely = Guess ? Guess : Header.Pid; IsWriter(Likely))
    return Likely;
  const bool IsLocked = isLocked(*Of.File);
  if (!IsLocked && !(Header.Flags & format::Unlocked))
    return std::nullopt;
  if (Header.PidNamespace == pidNamespaceOf(getpid()) &&
      spaceOf(Header.Pid).Is == AddressSpace::Forbidden)
    return Header.Pid;

  // What was seen before the profile was made says nothing about it.
  if (Header.StartUnixMicros >= SinceUnixMicros)
    *this = {};
  // The lock is the writer's, unless all who are seen to hold it inherited it.
  const std::vector<uint32_t> Holders = holdersOf(*Of.File);
  if (const auto Found = std::ranges::find_if(Holders, IsWriter);
      Found != Holders.end())
    return *Found;
  // With no lock to go by, a writer that is out of sight is taken to live.
  if (Holders.empty() && (IsLocked || !seesNamespace(Header.PidNamespace)))
    return 0;
  return std::nullopt;
}

bool Writers::isHeld(const OpenProfile &Of) {
  return Of.Header.Flags & format::Unlocked ? !holdersOf(*Of.File).empty()
                                            : isLocked(*Of.File);
}

bool isBeingWritten(const std::string &Path) {
  const std::optional<OpenProfile> Found = openProfile(Path);
  return Found && Writers().writerOf(*Found);
}

} // namespace mprof
