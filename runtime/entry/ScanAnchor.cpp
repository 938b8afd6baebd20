//===- ScanAnchor.cpp - Tells a scan where the tables are -----------------===//

#include "counting/BlockTable.h"
#include "counting/Sampler.h"
#include "profile/ProfileFile.h"
#include "recorder/Mappings.h"
#include "recorder/NotedBlocks.h"
#include "recorder/Process.h"
#include "support/Memory.h"
#include "system/NextAllocator.h"
#include "tables/AllocatorPages.h"

#include "memprof/scan_anchor.h"

#include <sys/auxv.h>

namespace mprof::rt {

[[gnu::visibility("default")]] extern void *ProgramBreak __asm__("__curbrk");

namespace {

static_assert(SegmentBytes == anchor::SegmentBytes &&
              MaxProfileBytes == anchor::MaxProfileBytes);
static_assert(
    offsetof(LastingMapping, Next) == offsetof(anchor::OwnMapping, Next) &&
    offsetof(LastingMapping, Start) == offsetof(anchor::OwnMapping, Start) &&
    offsetof(LastingMapping, End) == offsetof(anchor::OwnMapping, End));

/// Nothing in the process reads it.
[[gnu::used]] constinit anchor::Anchor Anchor = [] {
  anchor::Anchor Unstarted = {};
  Unstarted.Magic = anchor::Magic;
  Unstarted.Version = anchor::Version;
  return Unstarted;
}();

} // namespace

void fillScanAnchor(const uint32_t &Phase) {
  const format::Header &Header = profileHeader();
  Anchor.Pid = Header.Pid;
  Anchor.RunId = Header.RunId;
  Anchor.StartUnixMicros = Header.StartUnixMicros;
  Anchor.ProfilePath = addressOf(profilePath());
  Anchor.ProfileSegments = addressOf(Segments);
  Anchor.ProfileBytes = addressOf(&usedProfileBytes());
  Anchor.Generation = profileGeneration();
  Anchor.HasMissedBlocks = addressOf(&HasMissedBlocks);
  Blocks.describe(Anchor);
  Anchor.IsGlibc = Next.IsGlibc;
  Anchor.OwnMappings = addressOf(&AllLastingMappings);
  Anchor.NotedBlocks = addressOf(&NotedHeapBlocks);
  Anchor.AllocatorPages = addressOf(&PagesOfAllocators.zones());
  Anchor.Mappings = addressOf(mappingsHead());
  Anchor.ResizedBlockOffset =
      addressOf(&ResizedBlock) - addressOf(__builtin_thread_pointer());
  Anchor.InMainStack = getauxval(AT_RANDOM);
  Anchor.ProgramBreak = addressOf(&ProgramBreak);
  Anchor.Phase = addressOf(&Phase);
  storeRelease(Anchor.Self, addressOf(&Anchor));
}

} // namespace mprof::rt
