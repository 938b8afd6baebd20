//===- PageCopy.cpp - Copies a process's pages, fast ----------------------===//

#include "target/PageCopy.h"

#include "target/CopyBuffer.h"
#include "target/Ranges.h"
#include "text/Progress.h"
#include "text/Units.h"

#include "llvm/Support/MathExtras.h"

#include <atomic>
#include <climits>
#include <sched.h>
#include <sys/uio.h>
#include <thread>
#include <unistd.h>

namespace mprof {
namespace {

struct CopiedImage : MemoryImage {
  /// Asking for room would take longer than a copy this small.
  static constexpr uint64_t SmallBytes = 8 << 20;

  explicit CopiedImage(uint64_t Bytes)
      : Buffer(Bytes, Bytes <= SmallBytes ? UINT64_MAX : availableMemory()) {}

  CopyBuffer Buffer;
};

/// Fills a buffer with the sources, end to end. Threads take it in batches.
class PageCopier {
public:
  PageCopier(std::span<const PageSource> Sources, uint32_t Thread)
      : Sources(Sources), Thread(Thread) {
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
  uint64_t copyDirectly(std::span<const AddressRange> Some, AddressRange Batch);
  void copyFromFile(const AddressRange &Slot, AddressRange Part);
  /// `Slot` is one of Slots.
  const PageSource &sourceOf(const AddressRange &Slot) const {
    return Sources[&Slot - Slots.data()];
  }

  std::span<const PageSource> Sources;
  uint32_t Thread;
  std::vector<AddressRange> Slots; ///< Each source's offsets in the buffer.
  uint64_t Bytes = 0;
  const CopyBuffer *Buffer = nullptr;
  std::atomic<uint64_t> NextOffset = 0, UnreadBytes = 0;
};

void PageCopier::copyFromFile(const AddressRange &Slot, AddressRange Part) {
  const PageSource &Source = sourceOf(Slot);
  while (Part.Start < Part.End) {
    const size_t Got =
        readFileAt(Source.File, Source.FileOffset + (Part.Start - Slot.Start),
                   {Buffer->data() + Part.Start, Part.size()});
    if (Got == 0)
      UnreadBytes += SmallestPage;
    // A file may end inside its last page.
    Part.Start =
        llvm::alignTo(Part.Start + std::max<size_t>(Got, 1), SmallestPage);
  }
}

/// Copies the first slots, as long as they are direct, in one call. Returns the
/// offset that it came to: a seccomp filter may forbid the call.
uint64_t PageCopier::copyDirectly(std::span<const AddressRange> Some,
                                  AddressRange Batch) {
  static_assert(BatchBytes / SmallestPage <= IOV_MAX);
  iovec Local = {Buffer->data() + Batch.Start, 0};
  iovec Remote[BatchBytes / SmallestPage];
  size_t Count = 0;
  for (const AddressRange &Slot : Some) {
    if (!sourceOf(Slot).IsDirect)
      break;
    const AddressRange Part = commonPart(Slot, Batch);
    const uint64_t Address = sourceOf(Slot).Start + (Part.Start - Slot.Start);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): another process's address.
    Remote[Count++] = {reinterpret_cast<void *>(Address), Part.size()};
    Local.iov_len += Part.size();
  }
  const ssize_t Got = Count == 0
                          ? 0
                          : process_vm_readv(static_cast<pid_t>(Thread), &Local,
                                             1, Remote, Count, 0);
  return Batch.Start + std::max<ssize_t>(Got, 0);
}

void PageCopier::copyBatch(AddressRange Batch) {
  Buffer->prepare(Batch.Start, Batch.size());
  while (Batch.Start < Batch.End) {
    const auto Rest = overlapping(Slots, Batch);
    uint64_t Reached = copyDirectly(Rest, Batch);
    if (Reached == Batch.Start) {
      const AddressRange Part = commonPart(Rest.front(), Batch);
      copyFromFile(Rest.front(), Part);
      Reached = Part.End;
    }
    Batch.Start = Reached;
  }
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

/// The parts of `Offsets` that are inside the file, and are no holes.
std::vector<AddressRange> dataInFile(int Descriptor, AddressRange Offsets) {
  std::vector<AddressRange> Data;
  while (Offsets.Start < Offsets.End) {
    const off_t Start =
        lseek(Descriptor, static_cast<off_t>(Offsets.Start), SEEK_DATA);
    if (Start < 0 && errno == ENXIO)
      break;
    const off_t End = Start < 0 ? Start : lseek(Descriptor, Start, SEEK_HOLE);
    if (End <= Start) {
      // The file system does not tell.
      appendRange(Data, Offsets);
      break;
    }
    appendRange(Data, commonPart(Offsets, {static_cast<uint64_t>(Start),
                                           static_cast<uint64_t>(End)}));
    Offsets.Start = End;
  }
  return Data;
}

} // namespace

void addFilePages(std::vector<PageSource> &Sources, AddressRange Pages,
                  int File, uint64_t Offset) {
  std::vector<AddressRange> Data =
      dataInFile(File, {Offset, Offset + Pages.size()});
  for (AddressRange &Part : Data)
    Part = {Pages.Start + (Part.Start - Offset),
            Pages.Start + (Part.End - Offset)};
  for (const AddressRange &Part : wholePages(Data, SmallestPage))
    Sources.push_back({Part, File, Offset + (Part.Start - Pages.Start)});
}

CopiedPages copyPages(std::span<const PageSource> Sources, uint32_t Thread) {
  return PageCopier(Sources, Thread).copy();
}

} // namespace mprof
