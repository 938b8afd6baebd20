//===- CopyBuffer.cpp - Room for a copy of a process ----------------------===//

#include "target/CopyBuffer.h"

#include "process/ProcessTable.h"
#include "text/Failure.h"
#include "text/Units.h"

#include "llvm/ADT/StringExtras.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace mprof {
namespace {

/// The number after `Name` at the start of a line. A limit of `max` is none.
std::optional<uint64_t> figureInFile(const std::string &Path,
                                     std::string_view Name = "") {
  const std::string Text = readIfAllowed(Path).value_or("");
  uint64_t Figure = 0;
  if (llvm::StringRef(valueIn(Text, Name)).consumeInteger(10, Figure))
    return std::nullopt;
  return Figure;
}

struct CgroupFiles {
  const char *Mount, *Limit, *Usage, *Reclaimable;
};

/// The least room in a cgroup and those above it.
uint64_t roomInCgroup(const std::string &Root, const CgroupFiles &Files,
                      llvm::StringRef Group) {
  uint64_t Room = UINT64_MAX;
  for (;; Group = Group.take_front(Group.rfind('/'))) {
    const std::string Folder = Root + Files.Mount + Group.str() + "/memory.";
    if (const auto Limit = figureInFile(Folder + Files.Limit)) {
      uint64_t Used = figureInFile(Folder + Files.Usage).value_or(0);
      Used -= std::min(
          Used, figureInFile(Folder + "stat", Files.Reclaimable).value_or(0));
      Room = std::min(Room, *Limit - std::min(*Limit, Used));
    }
    if (!Group.contains('/'))
      return Room;
  }
}

void *mapTemporaryFile(uint64_t Bytes) {
  // /tmp is often memory itself.
  const char *Chosen = getenv("TMPDIR");
  const std::string Folder = Chosen && *Chosen ? Chosen : "/var/tmp";
  std::string Path = Folder + "/memprof-XXXXXX";
  const int File = mkostemp(Path.data(), O_CLOEXEC);
  int Error = errno;
  void *Start = MAP_FAILED;
  if (File >= 0) {
    unlink(Path.c_str());
    // A full disk would otherwise show as SIGBUS.
    Error = posix_fallocate(File, 0, static_cast<off_t>(Bytes));
    if (Error == 0) {
      Start = mmap(nullptr, Bytes, PROT_READ | PROT_WRITE, MAP_SHARED, File, 0);
      Error = errno;
    }
    close(File);
  }
  if (Start == MAP_FAILED)
    throw Failure("a copy of " + formatBytes(Bytes) +
                      " fits neither in memory nor in " + Folder,
                  std::string(std::strerror(Error)) +
                      "; set TMPDIR to a folder on a disk with room");
  return Start;
}

} // namespace

uint64_t availableMemory(const std::string &Root) {
  static constexpr CgroupFiles Version2 = {"/sys/fs/cgroup", "max", "current",
                                           "inactive_file "};
  static constexpr CgroupFiles Version1 = {"/sys/fs/cgroup/memory",
                                           "limit_in_bytes", "usage_in_bytes",
                                           "total_inactive_file "};
  const auto KiB = figureInFile(Root + "/proc/meminfo", "MemAvailable:");
  uint64_t Room = KiB ? *KiB << 10 : UINT64_MAX;
  const std::string Groups =
      readIfAllowed(Root + "/proc/self/cgroup").value_or("");
  for (const llvm::StringRef Line : llvm::split(Groups, '\n')) {
    const auto [Controllers, Group] = Line.split(':').second.split(':');
    if (!Group.empty() && (Controllers.empty() || Controllers == "memory"))
      Room = std::min(
          Room,
          roomInCgroup(Root, Controllers.empty() ? Version2 : Version1, Group));
  }
  return Room;
}

CopyBuffer::CopyBuffer(uint64_t Bytes, uint64_t AvailableBytes) : Bytes(Bytes) {
  if (Bytes == 0)
    return;
  void *Mapped = MAP_FAILED;
  if (Bytes <= AvailableBytes / 2)
    Mapped = mmap(nullptr, Bytes, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Mapped == MAP_FAILED)
    Mapped = mapTemporaryFile(Bytes);
  else
    madvise(Mapped, Bytes, MADV_HUGEPAGE);
  // The contents are another program's.
  madvise(Mapped, Bytes, MADV_DONTDUMP);
  Start = static_cast<char *>(Mapped);
}

CopyBuffer::~CopyBuffer() {
  if (Start)
    munmap(Start, Bytes);
}

void CopyBuffer::prepare(uint64_t Offset, uint64_t Count) const {
  constexpr int PopulateWrite = 23; // Of Linux 5.14, and not in older headers.
  madvise(Start + Offset, Count, PopulateWrite);
}

} // namespace mprof
