//===- CoreTarget.cpp - A core file, as a target --------------------------===//

#include "target/CoreTarget.h"

#include "target/CoreFile.h"
#include "target/PageCopy.h"
#include "target/Ranges.h"
#include "text/Failure.h"
#include "text/Units.h"

#include <elf.h>
#include <map>
#include <sys/stat.h>
#include <unistd.h>

namespace mprof {
namespace {

class CoreTarget : public Target {
public:
  explicit CoreTarget(const std::string &Path);

  uint32_t pid() const override { return Core.Pid; }
  uint64_t pageBytes() const override { return Core.PageBytes; }
  const std::vector<MemoryArea> &areas() const override { return Areas; }
  const std::vector<StoppedThread> &threads() const override {
    return Core.Threads;
  }
  bool read(uint64_t Address, std::span<char> Into) const override;
  std::unique_ptr<MemoryImage>
  keep(std::span<const AddressRange> Ranges) const override;
  std::optional<std::vector<AddressRange>>
  residentIn(AddressRange) const override {
    return std::nullopt;
  }
  std::string pathOf(const MemoryArea &Area) const override {
    return Area.Name;
  }

private:
  size_t readPart(const CoreArea &Area, uint64_t Offset,
                  std::span<char> Into) const;
  const InputFile *fileOf(const CoreArea &Area) const;
  bool startsAsInCore(const InputFile &Mapped) const;
  bool mapsModule(const CoreArea &Area) const;
  bool mayBeWithheld(const CoreArea &Area) const;

  InputFile File;
  CoreFile Core;
  std::vector<MemoryArea> Areas;
  /// By path: where the core has the start of a file that is not written to.
  std::map<std::string_view, uint64_t> FirstPages;
  /// By path. Null for one that is gone, or another by now.
  mutable std::map<std::string_view, std::unique_ptr<InputFile>> MappedFiles;
};

CoreTarget::CoreTarget(const std::string &Path)
    : File(Path), Core(readCoreFile(File)) {
  uint64_t CutBytes = 0;
  for (const CoreArea &Area : Core.Areas) {
    CutBytes += Area.DumpedBytes - Area.PresentBytes;
    if (Area.FileOffset == 0 && !Area.IsWritable && Area.PresentBytes != 0)
      FirstPages.emplace(Area.Name, Area.CoreOffset);
  }
  // Written pages of a private mapping would be in the core.
  for (CoreArea &Area : Core.Areas)
    if (Area.DumpedBytes == 0 && (Area.IsWritable || !Area.HasSegment) &&
        !Area.Name.empty() && !mapsModule(Area))
      Area.IsShared = Area.IsWritable = true;
  Areas.assign(Core.Areas.begin(), Core.Areas.end());

  // A stack is anonymous memory that is sure to have been written to. One that
  // has overflowed ends a little above its pointer.
  constexpr uint64_t OverflowBytes = 64 << 20;
  if (std::ranges::none_of(Core.Threads, [&](const StoppedThread &Thread) {
        const uint64_t Pointer = Thread.StackPointer;
        return std::ranges::any_of(
            overlapping(Core.Areas, {Pointer, Pointer + OverflowBytes}),
            [](const CoreArea &Area) {
              return Area.DumpedBytes != 0 && Area.IsWritable &&
                     Area.Name.empty();
            });
      }))
    throw Failure(Path, "the core file lacks the process's anonymous memory; "
                        "write 0x33 to /proc/PID/coredump_filter, and make "
                        "another");
  if (CutBytes != 0)
    Doubts.push_back("the core file is cut short by " + formatBytes(CutBytes) +
                     "; make another with `ulimit -c unlimited` and room on "
                     "the disk");
  if (!Core.NamesFiles)
    Doubts.push_back("the core file names no mapped files; raise "
                     "kernel.core_file_note_size_limit, or use gdb's `gcore`");
}

/// A core has the first page of each module, which holds its build id.
bool CoreTarget::startsAsInCore(const InputFile &Mapped) const {
  const auto Page = FirstPages.find(Mapped.path());
  if (Page == FirstPages.end())
    return true;
  std::vector<char> Then(SmallestPage), Now(SmallestPage);
  readFileAt(File.descriptor(), Page->second, Then);
  readFileAt(Mapped.descriptor(), 0, Now);
  return Then == Now;
}

const InputFile *CoreTarget::fileOf(const CoreArea &Area) const {
  const auto [Known, IsNew] = MappedFiles.try_emplace(Area.Name);
  // Opening a device or a pipe may block or have effects, as may reading /proc.
  if (struct stat Status = {}; IsNew && Area.Name.starts_with('/') &&
                               stat(Area.Name.c_str(), &Status) == 0 &&
                               S_ISREG(Status.st_mode) && Status.st_size != 0 &&
                               access(Area.Name.c_str(), R_OK) == 0)
    if (auto Mapped = std::make_unique<InputFile>(Area.Name);
        startsAsInCore(*Mapped))
      Known->second = std::move(Mapped);
  return Known->second.get();
}

bool CoreTarget::mapsModule(const CoreArea &Area) const {
  const auto Page = FirstPages.find(Area.Name);
  const bool IsInCore = Page != FirstPages.end();
  const InputFile *From = IsInCore ? &File : fileOf(Area);
  char Magic[SELFMAG] = {};
  if (From)
    readFileAt(From->descriptor(), IsInCore ? Page->second : 0, Magic);
  return std::string_view(Magic, SELFMAG) == ELFMAG;
}

/// The kernel leaves out an anonymous area alike if it was never written to and
/// if it has MADV_DONTDUMP. A module's zeroed data is taken to be the former.
bool CoreTarget::mayBeWithheld(const CoreArea &Area) const {
  if (!Area.Name.empty() || !Area.IsWritable || Area.DumpedBytes != 0)
    return false;
  const auto Before = overlapping(Core.Areas, {Area.Start - 1, Area.Start});
  return Before.empty() || !Before[0].IsWritable || !mapsModule(Before[0]);
}

/// Reads as much as comes from one place. `Into` ends within the area.
size_t CoreTarget::readPart(const CoreArea &Area, uint64_t Offset,
                            std::span<char> Into) const {
  if (Offset < Area.PresentBytes)
    return readFileAt(
        File.descriptor(), Area.CoreOffset + Offset,
        Into.first(std::min(Into.size(), Area.PresentBytes - Offset)));
  // A shared file may have changed since.
  if (Offset < Area.DumpedBytes || Area.IsShared)
    return 0;
  if (Area.Name.empty()) {
    // The kernel leaves out an area that was never written to.
    std::ranges::fill(Into, 0);
    return Into.size();
  }
  const InputFile *Mapped = fileOf(Area);
  return Mapped
             ? readFileAt(Mapped->descriptor(), Area.FileOffset + Offset, Into)
             : 0;
}

bool CoreTarget::read(uint64_t Address, std::span<char> Into) const {
  while (!Into.empty()) {
    const auto Around = overlapping(Core.Areas, {Address, Address + 1});
    if (Around.empty())
      return false;
    const CoreArea &Area = Around.front();
    const size_t Got =
        readPart(Area, Address - Area.Start,
                 Into.first(std::min(Into.size(), Area.End - Address)));
    if (Got == 0)
      return false;
    Address += Got;
    Into = Into.subspan(Got);
  }
  return true;
}

std::unique_ptr<MemoryImage>
CoreTarget::keep(std::span<const AddressRange> Ranges) const {
  std::vector<PageSource> Plan;
  uint64_t LackingBytes = 0;
  for (const AddressRange &Wanted : wholePages(Ranges, SmallestPage)) {
    LackingBytes += Wanted.size();
    for (const CoreArea &Area : overlapping(Core.Areas, Wanted)) {
      const AddressRange Part = commonPart(Area, Wanted);
      LackingBytes -= mayBeWithheld(Area) ? 0 : Part.size();
      if (const uint64_t End = Area.Start + Area.PresentBytes; Part.Start < End)
        addFilePages(Plan, {Part.Start, std::min(Part.End, End)},
                     File.descriptor(),
                     Area.CoreOffset + (Part.Start - Area.Start));
      // What was written to a shared mapping is in its file.
      const AddressRange Rest = {
          std::max(Part.Start, Area.Start + Area.DumpedBytes), Part.End};
      if (Rest.Start >= Rest.End || Area.Name.empty())
        continue;
      if (const InputFile *Mapped = fileOf(Area))
        addFilePages(Plan, Rest, Mapped->descriptor(),
                     Area.FileOffset + (Rest.Start - Area.Start));
      else
        LackingBytes += Rest.size();
    }
  }
  CopiedPages Copy = copyPages(Plan);
  if (const uint64_t Bytes = LackingBytes + Copy.UnreadBytes)
    Doubts.push_back(
        "the core file lacks " + formatBytes(Bytes) +
        " that may hold pointers, such as an area with MADV_DONTDUMP or a file "
        "that is gone; scan the running process");
  return std::move(Copy.Image);
}

} // namespace

std::unique_ptr<Target> openCore(const std::string &Path) {
  struct stat Status = {};
  if (stat(Path.c_str(), &Status) != 0)
    throw Failure(Path, errno);
  if (!S_ISREG(Status.st_mode))
    throw Failure(Path, "it is no regular file, as a core must be");
  return std::make_unique<CoreTarget>(Path);
}

} // namespace mprof
