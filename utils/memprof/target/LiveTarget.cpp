//===- LiveTarget.cpp - A running process, stopped for a while ------------===//

#include "target/LiveTarget.h"

#include "process/ProcessTable.h"
#include "target/LiveMemory.h"
#include "target/PageCopy.h"
#include "target/Ranges.h"
#include "target/Refusal.h"
#include "target/Tracer.h"
#include "target/Waits.h"
#include "text/Units.h"

#include "llvm/ADT/StringExtras.h"

#include <map>
#include <sys/stat.h>
#include <unistd.h>

namespace mprof {
namespace {

/// A database may map more than the machine could copy.
constexpr uint64_t MaxFileBytes = 1 << 30;

class LiveTarget : public Target {
public:
  LiveTarget(uint32_t Pid, std::unique_ptr<Tracer> Stop)
      : Pid(Pid), Stop(std::move(Stop)), Threads(this->Stop->threads()),
        Memory(Threads.front().Id) {}
  /// For a process that waits for us, and that we cannot stop.
  LiveTarget(uint32_t Pid, std::span<const uint32_t> Ids,
             uint64_t WaiterPointer, const Refusal &Why);
  LiveTarget(const LiveTarget &) = delete;
  LiveTarget &operator=(const LiveTarget &) = delete;
  ~LiveTarget() override {
    if (EndWait)
      EndWait();
  }

  uint32_t pid() const override { return Pid; }
  uint64_t pageBytes() const override { return Memory.PageBytes; }
  const std::vector<MemoryArea> &areas() const override { return Memory.Areas; }
  const std::vector<StoppedThread> &threads() const override { return Threads; }
  bool read(uint64_t Address, std::span<char> Into) const override {
    return Memory.read(Address, Into);
  }
  std::unique_ptr<MemoryImage>
  keep(std::span<const AddressRange> Ranges) const override;
  std::optional<std::vector<AddressRange>>
  residentIn(AddressRange Range) const override;
  std::string pathOf(const MemoryArea &Area) const override {
    return findFile(Area).value_or(Area.Name);
  }

  std::function<void()> EndWait;

private:
  /// By path. Null for one that cannot be opened.
  using OpenFiles = std::map<std::string, std::unique_ptr<InputFile>>;

  /// `Area` is one of ours.
  const AreaPages &pagesOf(const MemoryArea &Area) const {
    return Memory.Pages[&Area - Memory.Areas.data()];
  }
  std::optional<std::string> findFile(const MemoryArea &Area) const;
  void planUnmapped(const MemoryArea &Area, AddressRange Gap, OpenFiles &Files,
                    std::vector<PageSource> &Plan) const;

  uint32_t Pid;
  std::unique_ptr<Tracer> Stop;
  std::vector<StoppedThread> Threads;
  LiveMemory Memory;
};

LiveTarget::LiveTarget(uint32_t Pid, std::span<const uint32_t> Ids,
                       uint64_t WaiterPointer, const Refusal &Why)
    : Pid(Pid), Memory(Ids.front()) {
  using namespace std::chrono_literals;
  for (const uint32_t Id : Ids) {
    std::optional<WaitingCall> Call = waitingCallOf(Id);
    // It may have asked for the scan, and be on its way to wait.
    for (int Try = 0; !Call && Ids.size() == 1 && Try < 1000; ++Try) {
      std::this_thread::sleep_for(1ms);
      Call = waitingCallOf(Id);
    }
    if (Call)
      Threads.push_back({Id,
                         Call->StackPointer,
                         Ids.size() == 1 ? WaiterPointer : 0,
                         Call->ProgramCounter,
                         {Call->Arguments.begin(), Call->Arguments.end()}});
  }
  if (Threads.empty())
    throw Why;
  if (Ids.size() > 1)
    Doubts.push_back(std::string("other threads ran during the scan; ") +
                     Why.what());
}

/// Prefers a path that will outlast the process.
std::optional<std::string> LiveTarget::findFile(const MemoryArea &Area) const {
  const auto Own = overlapping(Memory.Areas, Area);
  if (Own.empty() || !Area.Name.starts_with('/'))
    return std::nullopt;
  const std::string Folder = procFolder(Memory.Thread);
  for (const std::string &Path :
       {Area.Name, Folder + "/root" + Area.Name, Folder + "/exe",
        Folder + "/map_files/" + llvm::utohexstr(Own.front().Start, true) +
            '-' + llvm::utohexstr(Own.front().End, true)})
    if (struct stat Status = {}; stat(Path.c_str(), &Status) == 0 &&
                                 S_ISREG(Status.st_mode) &&
                                 Status.st_ino == pagesOf(Own.front()).Inode)
      return Path;
  return std::nullopt;
}

/// A private page that is not mapped in was never written to, but a shared one
/// may have gone back to its file. Reading that leaves the process as it is.
void LiveTarget::planUnmapped(const MemoryArea &Area, AddressRange Gap,
                              OpenFiles &Files,
                              std::vector<PageSource> &Plan) const {
  if (!Area.IsShared || Gap.size() == 0)
    return;
  const std::optional<std::string> Path = findFile(Area);
  if (Path && !Files.contains(*Path) && access(Path->c_str(), R_OK) == 0)
    Files[*Path] = std::make_unique<InputFile>(*Path);
  if (Path && Files[*Path])
    return addFilePages(Plan, Gap, Files[*Path]->descriptor(),
                        Area.FileOffset + (Gap.Start - Area.Start));
  // What is not on a disk leaves only for swap, and reading a hole fills it.
  const bool IsOnDisk =
      Area.Name.starts_with('/') &&
      llvm::none_of(std::array{"/dev/", "/memfd:", "/SYSV", "/anon_hugepage"},
                    [&](const char *P) { return Area.Name.starts_with(P); });
  if (IsOnDisk || pagesOf(Area).SwappedBytes != 0)
    Plan.push_back({Gap, Memory.Contents.descriptor(), Gap.Start});
}

std::unique_ptr<MemoryImage>
LiveTarget::keep(std::span<const AddressRange> Ranges) const {
  OpenFiles Files;
  std::vector<PageSource> Plan, Unmapped;
  for (const AddressRange &Wanted : wholePages(Ranges, pageBytes()))
    for (const MemoryArea &Area : overlapping(Memory.Areas, Wanted)) {
      if (pagesOf(Area).IsDevice)
        continue;
      AddressRange Rest = commonPart(Area, Wanted);
      for (const PageRun &Run : overlapping(pagesOf(Area).Runs, Rest)) {
        const AddressRange Part = commonPart(Run, Rest);
        planUnmapped(Area, {Rest.Start, Part.Start}, Files, Unmapped);
        const bool IsDirect = Run.Is == PageRun::Exclusive && Area.IsReadable;
        Plan.push_back(
            {Part, Memory.Contents.descriptor(), Part.Start, IsDirect});
        Rest.Start = Part.End;
      }
      planUnmapped(Area, Rest, Files, Unmapped);
    }

  uint64_t FileBytes = 0;
  for (const PageSource &Source : Unmapped)
    FileBytes += Source.size();
  if (FileBytes <= MaxFileBytes)
    std::ranges::inplace_merge(
        Plan, Plan.insert(Plan.end(), Unmapped.begin(), Unmapped.end()), {},
        &PageSource::Start);
  else
    Doubts.push_back(formatBytes(FileBytes) +
                     " of files that it maps shared and writable are not in "
                     "its memory, and are too much to search for pointers; map "
                     "them read-only, or unmap them before the scan");

  CopiedPages Copy = copyPages(Plan, Memory.Thread);
  if (Copy.UnreadBytes != 0) {
    if (!residentBytesOf(Pid))
      throw Failure(nameProcess(Pid), "it was killed during the scan");
    Doubts.push_back(formatBytes(Copy.UnreadBytes) +
                     " of its memory cannot be read from outside; scan it "
                     "while it has no secret memory or cut-off file mapped");
  }
  return std::move(Copy.Image);
}

std::optional<std::vector<AddressRange>>
LiveTarget::residentIn(AddressRange Range) const {
  if (!Memory.KnowsPages)
    return std::nullopt;
  std::vector<AddressRange> Resident;
  for (const MemoryArea &Area : overlapping(Memory.Areas, Range))
    for (const PageRun &Run : overlapping(pagesOf(Area).Runs, Range))
      if (Run.Is != PageRun::Elsewhere)
        appendRange(Resident, commonPart(Run, Range));
  return Resident;
}

std::unique_ptr<LiveTarget> readUnstopped(uint32_t Pid, uint64_t WaiterPointer,
                                          const Refusal &Why) {
  std::vector<uint32_t> Ids = listThreads(Pid);
  std::erase_if(Ids, hasEnded);
  if (Ids.empty())
    throw Why;
  try {
    return std::make_unique<LiveTarget>(Pid, Ids, WaiterPointer, Why);
  } catch (const Failure &) {
    throw Why;
  }
}

} // namespace

std::unique_ptr<Target> stopProcess(uint32_t Pid, const StopHooks &Hooks) {
  requireProcess(Pid);
  std::unique_ptr<LiveTarget> Result;
  try {
    auto Stop = std::make_unique<Tracer>(Pid);
    Tracer &Holding = *Stop;
    Result = std::make_unique<LiveTarget>(Pid, std::move(Stop));
    if (Hooks.FindTransferCode)
      Holding.finishCutTransfers(
          [&] { return Hooks.FindTransferCode(*Result); });
  } catch (const Refusal &Why) {
    if (!Hooks.EndWait)
      throw;
    Result = readUnstopped(Pid, Hooks.WaiterPointer, Why);
  }
  Result->EndWait = Hooks.EndWait;
  return Result;
}

} // namespace mprof
