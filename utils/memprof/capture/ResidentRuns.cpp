//===- ResidentRuns.cpp - What each resident page is held for -------------===//

#include "capture/ResidentRuns.h"

#include "capture/Peeking.h"
#include "capture/RangeClaims.h"

namespace mprof {

static MemoryPart partByName(const MemoryArea &Area) {
  // The kernel keeps shared anonymous memory in files of these names.
  for (const char *Prefix : {"/dev/zero", "/SYSV", "/anon_hugepage"})
    if (Area.Name.starts_with(Prefix))
      return MemoryPart::Mapped;
  return mapsFile(Area) || Area.Name == "[vdso]" ? MemoryPart::Files
                                                 : MemoryPart::Other;
}

static RangeClaims<MemoryPart> knownParts(const ProcessLayout &Layout) {
  RangeClaims<MemoryPart> Parts;
  const auto Claim = [&](AddressRange Range, MemoryPart Part) {
    Parts.claim(pagesOf(Range, Layout.PageBytes), Part);
  };
  const auto ClaimAll = [&](const auto &Ranges, MemoryPart Part) {
    for (const AddressRange &Range : Ranges)
      Claim(Range, Part);
  };
  ClaimAll(Layout.Runtime.Tables, MemoryPart::Profiler);
  ClaimAll(Layout.Runtime.SharedMappings, MemoryPart::Profiler);
  if (const auto Runtime = Layout.runtimeLibrary())
    Claim(Layout.Modules[*Runtime].Extent, MemoryPart::Profiler);
  for (const ThreadLayout &Thread : Layout.Threads)
    Claim(Thread.Stack, MemoryPart::Stacks);
  for (const ModuleLayout &Module : Layout.Modules) {
    ClaimAll(Module.Data, MemoryPart::Data);
    Claim(Module.Extent, MemoryPart::Files);
  }
  for (const MemoryArea &Area : Layout.Areas)
    if (const MemoryPart Part = partByName(Area); Part != MemoryPart::Other)
      Claim(Area, Part);
  ClaimAll(Layout.AllocatorPages, MemoryPart::Free);
  for (const AddressRange &Range : Layout.Glibc.Unexplained)
    Parts.claim({(Range.Start + Layout.PageBytes - 1) & -Layout.PageBytes,
                 Range.End & -Layout.PageBytes},
                MemoryPart::Mapped);
  ClaimAll(Layout.GlibcRegions, MemoryPart::Free);
  ClaimAll(Layout.Glibc.MappedChunks, MemoryPart::Free);
  ClaimAll(Layout.ProgramMappings, MemoryPart::Mapped);
  // The loader made room for the main thread's.
  for (const ThreadLayout &Thread : Layout.Threads)
    ClaimAll(Thread.Locals, MemoryPart::Data);
  return Parts;
}

std::vector<ResidentRun>
classifyResident(const ProcessLayout &Layout,
                 std::span<const AddressRange> Pages,
                 llvm::function_ref<uint64_t(uint64_t)> WordAt) {
  RangeClaims<MemoryPart> Parts = knownParts(Layout);
  // Large blocks that were not sampled, or were inherited, are in no table.
  const auto Recognise = [&](uint64_t Page) {
    const uint64_t First = WordAt(Page);
    const uint64_t Second =
        First == 0 || ownTableBytes(Page, First, 1) ? WordAt(Page + 8) : 0;
    const uint64_t Own = ownTableBytes(Page, First, Second);
    const AddressRange Range = pagesOf(
        rangeAt(Page,
                Own ? Own : mappedChunkBytes(First, Second, Layout.PageBytes)),
        Layout.PageBytes);
    const MemoryArea *Area = rangeHolding(Layout.Areas, Page);
    if (Range.size() == 0 || !Area || Range.End > Area->End)
      return Page + Layout.PageBytes;
    Parts.claim(Range, Own ? MemoryPart::Profiler : MemoryPart::Free);
    return Range.End;
  };

  std::vector<ResidentRun> Runs;
  for (const AddressRange &Run : Pages) {
    for (const AddressRange &Gap : Parts.gapsIn(Run))
      for (uint64_t Page = Gap.Start; Page < Gap.End;)
        Page = Recognise(Page);
    Parts.claim(Run, MemoryPart::Other);
    Parts.forEachIn(
        Run, [&](const auto &Part) { Runs.push_back({Part, Part.For}); });
  }
  return Runs;
}

} // namespace mprof
