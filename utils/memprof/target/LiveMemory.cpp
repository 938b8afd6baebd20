//===- LiveMemory.cpp - A process's mappings and pages --------------------===//

#include "target/LiveMemory.h"

#include "process/ProcessTable.h"
#include "target/Ranges.h"
#include "text/Failure.h"

#include "llvm/ADT/StringExtras.h"

#include <algorithm>
#include <sys/ioctl.h>
#include <unistd.h>

namespace mprof {
namespace {

/// `7f00-7f01 rw-p 00000000 fe:00 123    /lib/libc.so.6`.
bool parseAreaLine(llvm::StringRef Line, MemoryArea &Area, uint64_t &Inode) {
  if (Line.consumeInteger(16, Area.Start) || !Line.consume_front("-") ||
      Line.consumeInteger(16, Area.End) || Line.size() < 6)
    return false;
  Area.IsReadable = Line[1] == 'r';
  Area.IsWritable = Line[2] == 'w';
  Area.IsShared = Line[4] == 's';
  Line = Line.drop_front(6);
  if (Line.consumeInteger(16, Area.FileOffset))
    return false;
  Line = Line.ltrim(' ').split(' ').second;
  if (Line.consumeInteger(10, Inode))
    return false;
  Area.Name = llvm::join(llvm::split(Line.ltrim(' '), "\\012"), "\n");
  return true;
}

void appendPages(std::vector<PageRun> &Runs, const PageRun &Next) {
  if (!Runs.empty() && Runs.back().End == Next.Start &&
      Runs.back().Is == Next.Is)
    Runs.back().End = Next.End;
  else if (Next.size() != 0)
    Runs.push_back(Next);
}

/// Skips a hole of terabytes at once, with PAGEMAP_SCAN of Linux 6.7. An older
/// kernel skips nothing.
uint64_t firstMappedIn(int PageMap, AddressRange Range) {
  constexpr uint64_t Present = 1 << 3, Swapped = 1 << 4;
  struct {
    uint64_t Start, End, Categories;
  } Found = {};
  struct {
    uint64_t Size, Flags, Start, End, WalkEnd, Regions, RegionCount, MaxPages;
    uint64_t Inverted, AllOf, AnyOf, Returned;
  } Request = {};
  Request.Size = sizeof Request;
  Request.Start = Range.Start;
  Request.End = Range.End;
  Request.Regions = reinterpret_cast<uintptr_t>(&Found);
  Request.RegionCount = Request.MaxPages = 1;
  Request.AnyOf = Request.Returned = Present | Swapped;
  const int Count = ioctl(PageMap, _IOWR('f', 16, decltype(Request)), &Request);
  if (Count < 0)
    return Range.Start;
  return Count == 0 ? Range.End : Found.Start;
}

std::optional<std::vector<PageRun>> readPageMap(int PageMap, AddressRange Range,
                                                uint64_t PageBytes) {
  constexpr uint64_t Present = 1ULL << 63, Swapped = 1ULL << 62,
                     Guard = 1ULL << 58, Exclusive = 1ULL << 56;
  std::vector<PageRun> Runs;
  uint64_t Entries[4096];
  for (uint64_t At = Range.Start; At < Range.End;) {
    const uint64_t First = At;
    const size_t Count =
        std::min<uint64_t>(std::size(Entries), (Range.End - At) / PageBytes);
    if (pread(PageMap, Entries, Count * 8,
              static_cast<off_t>(At / PageBytes * 8)) !=
        static_cast<ssize_t>(Count * 8))
      return std::nullopt;
    for (const uint64_t Entry : std::span(Entries, Count)) {
      const AddressRange Page = {At, At + PageBytes};
      if (Entry & Present)
        appendPages(Runs, {Page, Entry & Exclusive ? PageRun::Exclusive
                                                   : PageRun::Shared});
      else if ((Entry & Swapped) && !(Entry & Guard))
        appendPages(Runs, {Page, PageRun::Elsewhere});
      At = Page.End;
    }
    if (At < Range.End && (Runs.empty() || Runs.back().End <= First))
      At = firstMappedIn(PageMap, {At, Range.End});
  }
  return Runs;
}

} // namespace

LiveMemory::LiveMemory(uint32_t Thread)
    : Thread(Thread), PageBytes(sysconf(_SC_PAGESIZE)),
      Contents(procFolder(Thread) + "/mem") {
  readAreas();
  std::optional<InputFile> PageMap;
  if (const std::string Path = procFolder(Thread) + "/pagemap";
      access(Path.c_str(), R_OK) == 0)
    PageMap.emplace(Path);
  for (auto [Area, Has] : llvm::zip(Areas, Pages)) {
    if (Area.ResidentBytes + Has.SwappedBytes + Has.HugeTlbBytes == 0)
      continue;
    auto Runs = PageMap ? readPageMap(PageMap->descriptor(), Area, PageBytes)
                        : std::nullopt;
    if (!Runs) {
      KnowsPages = false;
      Has.Runs = {{Area, PageRun::Elsewhere}};
      continue;
    }
    Has.Runs = std::move(*Runs);
    if (Has.HugeTlbBytes != 0)
      for (PageRun &Run : Has.Runs)
        Run.Is = PageRun::Elsewhere;
    if (!Area.IsShared && !Has.IsDevice)
      dropZeroPages(Area, Has.Runs);
  }
}

void LiveMemory::readAreas() {
  const std::string Text = InputFile(procFolder(Thread) + "/smaps").readAll();
  for (const llvm::StringRef Line : llvm::split(Text, '\n')) {
    auto [Key, Value] = Line.split(' ');
    if (!Key.ends_with(":")) {
      MemoryArea Area;
      AreaPages Has;
      // The list is not one instant's if the process runs.
      if (parseAreaLine(Line, Area, Has.Inode) &&
          (Areas.empty() || Areas.back().End <= Area.Start)) {
        Areas.push_back(std::move(Area));
        Pages.push_back(std::move(Has));
      }
      continue;
    }
    if (Areas.empty())
      continue;
    uint64_t KiB = 0;
    if (Key == "VmFlags:")
      Pages.back().IsDevice = Line.contains(" io ") || Line.contains(" pf ");
    else if (Value = Value.ltrim(); Value.consumeInteger(10, KiB))
      continue;
    else if (Key == "Rss:")
      Areas.back().ResidentBytes = KiB << 10;
    else if (Key == "Swap:")
      Pages.back().SwappedBytes = KiB << 10;
    else if (Key.ends_with("_Hugetlb:"))
      Pages.back().HugeTlbBytes += KiB << 10;
  }
}

/// A page that was only read is the kernel's one page of zeros. In pagemap it
/// looks like one that is shared since a fork, but Rss does not count it.
void LiveMemory::dropZeroPages(const MemoryArea &Area,
                               std::vector<PageRun> &Runs) const {
  uint64_t Present = 0;
  for (const PageRun &Run : Runs)
    Present += Run.Is == PageRun::Elsewhere ? 0 : Run.size();
  if (Present <= Area.ResidentBytes)
    return;
  std::vector<PageRun> Kept;
  const std::vector<char> Zeros(PageBytes);
  std::vector<char> Page(PageBytes);
  for (PageRun Run : Runs) {
    for (; Run.Is == PageRun::Shared && Run.size() != 0 &&
           Present > Area.ResidentBytes;
         Run.Start += PageBytes) {
      if (read(Run.Start, Page) && Page == Zeros)
        Present -= PageBytes;
      else
        appendPages(Kept, {{Run.Start, Run.Start + PageBytes}, Run.Is});
    }
    appendPages(Kept, Run);
  }
  Runs = std::move(Kept);
}

bool LiveMemory::read(uint64_t Address, std::span<char> Into) const {
  return readFileAt(Contents.descriptor(), Address, Into) == Into.size();
}

} // namespace mprof
