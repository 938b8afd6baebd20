//===- Capture.cpp - All that a scan needs of a process -------------------===//

#include "capture/Capture.h"

#include "capture/BlockTables.h"
#include "capture/Peeking.h"
#include "capture/RangeClaims.h"
#include "capture/ResidentRuns.h"
#include "capture/Roots.h"
#include "text/Failure.h"
#include "text/Units.h"

namespace mprof {
namespace {

class Capturer {
public:
  Capturer(std::unique_ptr<Target> Stopped, const std::string &ProfilePath)
      : From(std::move(Stopped)), Subject(subjectOf(*From)) {
    Result.PageBytes = Layout.PageBytes = From->pageBytes();
    Layout.Runtime = findRuntime(*From);
    Counts = copyProfile(*From, Layout.Runtime, ProfilePath);
  }

  Capture run() {
    copyFromTarget();
    // Nothing was copied then, but a few words are still to be read.
    if (!Counts.IsSampled)
      From.reset();
    decodeTables();
    if (!Result.Blocks.empty())
      Result.Roots = findRoots(Layout, Result);
    ImageReader Memory(*Result.Memory);
    Result.Resident = classifyResident(Layout, ResidentPages, [&](uint64_t At) {
      return From ? peek(*From, At) : Memory.read<uint64_t>(At);
    });
    From.reset();
    Result.Modules.assign(Layout.Modules.begin(), Layout.Modules.end());
    return std::move(Result);
  }

private:
  void copyFromTarget();
  void copyResidentPages();
  std::vector<AddressRange> rangesWithPointers() const;
  void decodeTables();
  void decodeBlocks(const BucketKeys &Buckets);
  void dropNestedBlocks();
  void doubtMissingBlocks();
  void doubtMissingMemory();

  std::unique_ptr<Target> From;
  const std::string Subject;
  ProcessLayout Layout;
  ProfileCopy Counts;
  std::unique_ptr<MemoryImage> Tables;
  std::vector<AddressRange> ResidentPages;
  size_t RunningThreads = 0;
  Capture Result;
};

void Capturer::copyFromTarget() {
  for (const MemoryArea &Area : From->areas())
    if (Area.End <= AddressLimit)
      Layout.Areas.push_back(Area);
  copyResidentPages();
  const anchor::Anchor &Anchor = Layout.Runtime.Anchor;
  Layout.Modules = findModules(*From);
  Layout.Threads = findThreads(*From, Anchor, Layout.Modules);
  Layout.GlibcRegions = findGlibcRegions(*From, Anchor, Layout.Modules);
  RunningThreads = From->threads().size();
  for (const StoppedThread &Thread : From->threads()) {
    Result.Registers.insert(Result.Registers.end(), Thread.Registers.begin(),
                            Thread.Registers.end());
    Result.Registers.push_back(Thread.StackPointer);
    Result.Registers.push_back(Thread.ThreadPointer);
  }
  Tables = From->keep(Layout.Runtime.Tables);
  Result.Memory = Counts.IsSampled ? std::make_unique<MemoryImage>()
                                   : From->keep(rangesWithPointers());
  Result.Doubts = From->Doubts;
}

void Capturer::copyResidentPages() {
  uint64_t Rss = 0;
  for (const MemoryArea &Area : Layout.Areas) {
    const auto Runs = From->residentIn(Area);
    if (!Runs)
      return ResidentPages.clear();
    ResidentPages.insert(ResidentPages.end(), Runs->begin(), Runs->end());
    Rss += Area.ResidentBytes;
  }
  Result.Rss = Rss;
}

/// Memory that the program can write, or could before it was protected.
std::vector<AddressRange> Capturer::rangesWithPointers() const {
  RangeClaims<bool> IsWanted;
  for (const auto *Own :
       {&Layout.Runtime.Tables, &Layout.Runtime.SharedMappings})
    for (const AddressRange &Range : *Own)
      IsWanted.claim(Range, false);
  for (const ModuleLayout &Module : Layout.Modules) {
    for (const AddressRange &Data : Module.Data)
      IsWanted.claim(Data, true);
    IsWanted.claim(Module.Extent, false);
  }
  for (const MemoryArea &Area : Layout.Areas)
    // Those are the kernel's: [vdso], [vvar] and the like.
    if (Area.IsWritable || (!mapsFile(Area) && !Area.Name.starts_with("[v")))
      IsWanted.claim(Area, true);
  std::vector<AddressRange> Ranges;
  IsWanted.forEachIn({0, AddressLimit}, [&](const auto &Claim) {
    if (Claim.For)
      appendRange(Ranges, Claim);
  });
  return Ranges;
}

void Capturer::decodeTables() {
  const BucketKeys Buckets(std::exchange(Counts.Bytes, {}), Result);
  Layout.ProgramMappings = programMappings(Layout.Runtime, *Tables);
  Layout.AllocatorPages = allocatorPages(Layout.Runtime, *Tables);
  Counts.IsSampled |= Result.Snapshot.isEstimated();
  doubtMissingBlocks();
  if (!Counts.IsSampled)
    decodeBlocks(Buckets);
}

void Capturer::decodeBlocks(const BucketKeys &Buckets) {
  BlockTables Found(Layout.Runtime, *Tables, *Result.Memory, Buckets,
                    Result.Keys);
  Tables.reset();
  if (Found.Misfits != 0 && !Counts.Path.empty())
    throw Failure(Counts.Path,
                  "it lacks the records of " +
                      formatCount(Found.Misfits, "block") + " of " + Subject +
                      "; name the file as the process wrote it with --profile");

  Layout.Glibc =
      placeGlibcBlocks(Found.OfGlibc, Layout.GlibcRegions, *Result.Memory,
                       Layout.PageBytes, Result.Snapshot.Run.Forked);
  if (const uint64_t Damaged = Found.Misfits + Layout.Glibc.UnsoundBlocks)
    Result.Doubts.push_back(
        "the header or the record of " + formatCount(Damaged, "block") +
        " is corrupt; look for a write past a block's end, or a double free, "
        "with AddressSanitizer");

  std::vector<HeapBlock> &Blocks = Result.Blocks;
  const bool HasGlibcs = !Found.OfGlibc.empty();
  Blocks = std::move(HasGlibcs ? Found.OfGlibc : Found.Others);
  if (HasGlibcs) {
    const auto Middle =
        Blocks.insert(Blocks.end(), Found.Others.begin(), Found.Others.end());
    std::ranges::inplace_merge(Blocks, Middle, {}, &HeapBlock::Start);
  }

  // A thread that resizes a block is off by the old one and the new.
  if (const uint64_t Off = settleLiveFigures(Result); Off > 2 * RunningThreads)
    Result.Warnings.push_back(
        "the profile differed from the heap by " + formatCount(Off, "block") +
        (Counts.Path.empty() ? ", which may have been freed unseen"
                             : ", as the process went on after the core") +
        "; the live figures are the heap's, and the others the profile's");
  dropNestedBlocks();
  if (!Result.Rss)
    doubtMissingMemory();
}

/// A pool under `[heap]` may cut up a block that counts itself. The outer block
/// stays: its words include theirs, and a pointer to them keeps it.
void Capturer::dropNestedBlocks() {
  std::vector<HeapBlock> &Blocks = Result.Blocks;
  size_t Kept = 0;
  Amount Dropped;
  for (HeapBlock Block : Blocks) {
    if (Kept == 0 || Blocks[Kept - 1].end() <= Block.Start) {
      Blocks[Kept++] = Block;
      continue;
    }
    HeapBlock &Outer = Blocks[Kept - 1];
    // A table that is changing may show an entry twice.
    if (Block.Start == Outer.Start && Block.Size == Outer.Size &&
        Block.Key == Outer.Key)
      continue;
    if (Block.Start == Outer.Start && Block.Size > Outer.Size)
      std::swap(Block, Outer);
    if (Block.end() > Outer.end()) {
      Layout.Overhangs.push_back({Outer.end(), Block.end()});
      Result.Registers.push_back(Outer.Start);
    }
    Dropped += {1, 0, Block.Size};
  }
  Blocks.resize(Kept);
  if (Dropped.Calls != 0)
    Result.Warnings.push_back(
        "the holdings lack " + formatCount(Dropped.Calls, "block") + " of " +
        formatBytes(Dropped.Bytes) +
        " inside other heap blocks, which the heap counts twice; give a pool "
        "that cuts up malloc's blocks another name than [heap]");
}

/// A core from gdb does not even list what it leaves out. That is no loss for
/// address space that was only reserved.
void Capturer::doubtMissingMemory() {
  const Profile &Snapshot = Result.Snapshot;
  uint64_t Missing = 0, Reserved = 0;
  const auto Note = [&](AddressRange Range) {
    if (overlapping(Layout.Areas, Range).empty())
      Missing = saturatingAdd(Missing, Range.size());
  };
  std::ranges::for_each(Layout.ProgramMappings, Note);
  for (const Record &R : Snapshot.Records)
    if (Snapshot.Allocators[R.Allocator].isMappings() &&
        std::ranges::count(
            Snapshot.LabelSets[R.Labels],
            Label{format::MappingLabel, format::ReservedMapping}))
      Reserved = saturatingAdd(Reserved, R.Figures.live().Bytes);
  Missing -= std::min(Missing, Reserved);
  for (const HeapBlock &Block : Result.Blocks)
    Note({Block.Start, Block.end()});
  if (Missing != 0)
    Result.Doubts.push_back("the core file lacks " + formatBytes(Missing) +
                            " that may hold pointers, such as an area with "
                            "MADV_DONTDUMP; scan the running process");
}

void Capturer::doubtMissingBlocks() {
  const Profile &Snapshot = Result.Snapshot;
  const auto Doubt = [this](const char *Text) {
    Result.Doubts.emplace_back(Text);
  };
  if (Snapshot.Run.Blind)
    Doubt("the runtime could not record this program's blocks; the profile's "
          "warning gives the cure");
  else if (Snapshot.isEstimated())
    Doubt("the heap was sampled, so most blocks are not known; run without "
          "MEMPROF_SAMPLE or memprof_set_sample_bytes");
  else if (Snapshot.Run.SampleBytes == 0)
    Doubt("recording was off; run without MEMPROF_SAMPLE=0");
  else if (Layout.Runtime.HasMissedBlocks)
    Doubt("recording was paused or sampled for a while, and the blocks made "
          "then may hold others; run without memprof_pause or "
          "memprof_set_sample_bytes");
  else if (Snapshot.Run.Incomplete && !Counts.LacksOnlyChild)
    Doubt("the profile lacks some blocks, which may hold others; its warning "
          "gives the cure");
}

} // namespace

Capture captureProcess(std::unique_ptr<Target> From,
                       const std::string &ProfilePath) {
  return Capturer(std::move(From), ProfilePath).run();
}

} // namespace mprof
