//===- PageCopy.cpp - Copies a process's pages, fast ----------------------===//

#include "target/PageCopy.h"

#include "target/CopyBuffer.h"
#include "target/Ranges.h"
#include "text/Progress.h"
#include "text/Units.h"

#include <atomic>
#include <climits>
#include <sched.h>
#include <sys/uio.h>
#include <thread>
#include <utility>

namespace mprof {
namespace {

struct CopiedImage : MemoryImage {
  explicit CopiedImage(uint64_t Bytes) : Buffer(Bytes, availableMemory()) {}

  CopyBuffer Buffer;
};

/// Fills a buffer with the sources, end to end. Threads take it in batches.
class PageCopier {
public:
  PageCopier(const LiveMemory &From, std::span<const PageSource> Sources)
      : From(From), Sources(Sources) {
    for (const PageSource &Source : Sources) {
      Slots.push_back({Bytes, Bytes + Source.size()});
      Bytes += Source.size();
    }
  }

  CopiedPages copy();

private:
  static constexpr uint64_t BatchBytes = 4 << 20;
  /// More would only compete for the memory bus.
  static constexpr uint64_t MaxThreads = 8;

  void copyBatches(Progress *Meter);
  void copyBatch(AddressRange Batch);
  void copyExclusive(std::span<const iovec> Remote, char *Into);
  void copySlowly(uint64_t Address, std::span<char> Into);

  const LiveMemory &From;
  std::span<const PageSource> Sources;
  std::vector<AddressRange> Slots; ///< Each source's offsets in the buffer.
  uint64_t Bytes = 0;
  const CopyBuffer *Buffer = nullptr;
  std::atomic<uint64_t> NextOffset = 0, UnreadBytes = 0;
};

void PageCopier::copySlowly(uint64_t Address, std::span<char> Into) {
  for (uint64_t Done = 0; Done < Into.size(); Done += From.PageBytes) {
    Done += readFileAt(From.Contents.descriptor(), Address + Done,
                       Into.subspan(Done));
    if (Done < Into.size())
      UnreadBytes += From.PageBytes;
  }
}

void PageCopier::copyExclusive(std::span<const iovec> Remote, char *Into) {
  if (Remote.empty())
    return;
  iovec Local = {Into, 0};
  for (const iovec &Part : Remote)
    Local.iov_len += Part.iov_len;
  size_t Got = std::max<ssize_t>(
      0, process_vm_readv(static_cast<pid_t>(From.Thread), &Local, 1,
                          Remote.data(), Remote.size(), 0));
  // A seccomp filter may forbid the call.
  for (const iovec &Part : Remote) {
    const size_t Done = std::min(Got, Part.iov_len);
    copySlowly(reinterpret_cast<uintptr_t>(Part.iov_base) + Done,
               {Into + Done, Part.iov_len - Done});
    Got -= Done;
    Into += Part.iov_len;
  }
}

void PageCopier::copyBatch(AddressRange Batch) {
  Buffer->prepare(Batch.Start, Batch.size());
  static_assert(BatchBytes / 4096 <= IOV_MAX);
  iovec Remote[BatchBytes / 4096];
  size_t Count = 0;
  char *PendingInto = Buffer->data() + Batch.Start;
  for (const AddressRange &Slot : overlapping(Slots, Batch)) {
    const PageSource &Source = Sources[&Slot - Slots.data()];
    const AddressRange Part = commonPart(Slot, Batch);
    const uint64_t Skipped = Part.Start - Slot.Start;
    if (Source.IsExclusive) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): another process's address.
      Remote[Count++] = {reinterpret_cast<void *>(Source.Start + Skipped),
                         Part.size()};
      continue;
    }
    copyExclusive({Remote, std::exchange(Count, 0)}, PendingInto);
    PendingInto = Buffer->data() + Part.End;
    const std::span Into(Buffer->data() + Part.Start, Part.size());
    if (Source.File < 0)
      copySlowly(Source.Start + Skipped, Into);
    else // A file may end inside its last page.
      UnreadBytes +=
          (Into.size() -
           readFileAt(Source.File, Source.FileOffset + Skipped, Into)) &
          -From.PageBytes;
  }
  copyExclusive({Remote, Count}, PendingInto);
}

void PageCopier::copyBatches(Progress *Meter) {
  for (uint64_t At; (At = NextOffset.fetch_add(BatchBytes)) < Bytes;) {
    if (Meter && Meter->isDue())
      Meter->show("copying memory, " + formatBytes(At) + " of " +
                  formatBytes(Bytes));
    copyBatch({At, std::min(At + BatchBytes, Bytes)});
  }
}

CopiedPages PageCopier::copy() {
  auto Image = std::make_unique<CopiedImage>(Bytes);
  Buffer = &Image->Buffer;
  std::vector<ImagePiece> &Pieces = Image->Pieces;
  for (size_t At = 0; At < Sources.size(); ++At)
    if (!Pieces.empty() && Pieces.back().End == Sources[At].Start)
      Pieces.back().End = Sources[At].End;
    else
      Pieces.push_back({Sources[At], Buffer->data() + Slots[At].Start});

  cpu_set_t Allowed;
  const uint64_t Cores = sched_getaffinity(0, sizeof Allowed, &Allowed) == 0
                             ? CPU_COUNT(&Allowed)
                             : MaxThreads;
  {
    std::vector<std::jthread> Helpers;
    try {
      while (Helpers.size() + 1 <
             std::min({Cores, MaxThreads, Bytes / BatchBytes}))
        Helpers.emplace_back([this] { copyBatches(nullptr); });
    } catch (const std::system_error &) { // NOLINT(bugprone-empty-catch)
      // Fewer threads do the same work.
    }
    Progress Meter;
    copyBatches(&Meter);
  }
  return {std::move(Image), UnreadBytes};
}

} // namespace

CopiedPages copyPages(const LiveMemory &From,
                      std::span<const PageSource> Sources) {
  return PageCopier(From, Sources).copy();
}

} // namespace mprof
