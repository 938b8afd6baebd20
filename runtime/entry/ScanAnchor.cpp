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

#ifdef __x86_64__
MEMPROF_LOCAL extern const char AfterTransfer[] __asm__("mprofAfterTransfer");

// Only a scan sends a thread here, with a TransferFrame on its stack. The
// unwind rules are for debuggers and `pthread_cancel`.
static_assert(anchor::TransferFrame::StackBytes == 472);
__asm__(R"(
  .pushsection .text.mprofFinishTransfer, "ax", @progbits
  .type mprofFinishTransfer, @function
mprofFinishTransfer:
  .cfi_startproc
  .cfi_def_cfa_offset 472
  .cfi_offset %rip, 24 - 472
  syscall
  .globl mprofAfterTransfer
  .hidden mprofAfterTransfer
mprofAfterTransfer:
  xor %ecx, %ecx
  test %rax, %rax
  cmovs %rcx, %rax
  add (%rsp), %rax
  mov 8(%rsp), %rsi
  mov 16(%rsp), %rdx
  mov 24(%rsp), %rcx
  add $472, %rsp
  .cfi_def_cfa_offset 0
  .cfi_register %rip, %rcx
  notrack jmp *%rcx
  .cfi_endproc
  .size mprofFinishTransfer, . - mprofFinishTransfer
  .popsection
)");
#else
constexpr const char *AfterTransfer = nullptr;
#endif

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
  Anchor.AfterTransfer = addressOf(AfterTransfer);
  Anchor.Phase = addressOf(&Phase);
  storeRelease(Anchor.Self, addressOf(&Anchor));
}

} // namespace mprof::rt
