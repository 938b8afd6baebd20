//===- GlibcHeap.cpp - What a scan knows of glibc's malloc ----------------===//

#include "capture/GlibcHeap.h"

#include "capture/Peeking.h"

#include "llvm/Support/MathExtras.h"

namespace mprof {
namespace {

constexpr uint64_t ChunkHeaderBytes = 16, LeastChunkBytes = 32;
constexpr uint64_t PreviousIsInUse = 1, ChunkIsMapped = 2, ChunkFlags = 7;
constexpr uint64_t ArenaHeapBytes = 64 << 20, ArenaStateBytes = 2200;
/// Of 256 GiB. An area may claim any size.
constexpr uint64_t MaxArenaHeapsInArea = 4096;

/// Starts each heap of an arena. The arena itself follows that of its first.
struct ArenaHeapInfo {
  uint64_t Arena, Previous, Bytes, WritableBytes;
};

std::optional<GlibcRegion> arenaHeapAt(const Target &From, uint64_t Start) {
  const auto Info = peek<ArenaHeapInfo>(From, Start);
  const uint64_t InfoBytes = Info.Arena % ArenaHeapBytes;
  const bool IsFirst = Info.Arena - InfoBytes == Start;
  if ((InfoBytes != 32 && InfoBytes != 48) || IsFirst != (Info.Previous == 0) ||
      Info.Previous % ArenaHeapBytes != 0 || Info.Bytes == 0 ||
      Info.Bytes > Info.WritableBytes || Info.WritableBytes > ArenaHeapBytes ||
      Info.WritableBytes % From.pageBytes() != 0 ||
      peek(From, Info.Arena - InfoBytes) != Info.Arena)
    return std::nullopt;
  const uint64_t FirstChunk =
      llvm::alignTo(Start + InfoBytes + (IsFirst ? ArenaStateBytes : 0), 16);
  return GlibcRegion{{Start, Start + Info.WritableBytes},
                     {FirstChunk, Start + Info.Bytes}};
}

/// A core does not name it, and a fork or `madvise` may split it.
std::optional<GlibcRegion> heapBelow(uint64_t Break, const Target &From,
                                     std::span<const ModuleLayout> Modules) {
  const MemoryArea *Area = rangeHolding(From.areas(), Break - 1);
  if (!Area || mapsFile(*Area) || moduleHolding(Modules, Break - 1))
    return std::nullopt;
  while (Area != From.areas().data() && Area[-1].End == Area->Start &&
         !mapsFile(Area[-1]))
    --Area;
  uint64_t Start = Area->Start;
  for (const ModuleLayout &Module : Modules)
    if (Module.Extent.End < Break)
      Start = std::max(Start, Module.Extent.End);
  return GlibcRegion{
      pagesOf({Start, Break}, From.pageBytes()), {Start, Break}, true};
}

/// Goes through the blocks and the regions together.
class ChunkWalk {
public:
  ChunkWalk(std::span<const GlibcRegion> Regions, const MemoryImage &Memory,
            uint64_t PageBytes, bool IsForked)
      : Ahead(Regions), Memory(Memory), PageBytes(PageBytes),
        IsForked(IsForked) {}

  void place(HeapBlock &Block) {
    moveTo(Block.Start);
    const uint64_t Early = Block.Start - ChunkHeaderBytes, Late = Block.Start;
    // Most blocks follow the last one.
    const uint64_t Chunk = Cursor == Early || Cursor == Late
                               ? Cursor
                               : chooseChunk(Early, Late, Block.Size);
    Block.Start = Chunk + ChunkHeaderBytes;
    const uint64_t Head = headOf(Chunk);
    if (!fits(Chunk, Head, Block.Size)) {
      ++Found.UnsoundBlocks;
      Cursor = 0;
    } else if (Head & ChunkIsMapped) {
      Found.MappedChunks.push_back(
          {Chunk - Memory.read<uint64_t>(Chunk), Chunk + bytesIn(Head)});
    } else {
      passGap(Chunk);
      Cursor = Chunk + bytesIn(Head);
    }
  }

  GlibcFindings finish() {
    moveTo(UINT64_MAX);
    return std::move(Found);
  }

private:
  static uint64_t bytesIn(uint64_t Head) { return Head & ~ChunkFlags; }
  uint64_t headOf(uint64_t Chunk) { return Memory.read<uint64_t>(Chunk + 8); }

  /// Whether it could be the header of a block of `Size`.
  bool fits(uint64_t Chunk, uint64_t Head, uint64_t Size) {
    const uint64_t Bytes = bytesIn(Head);
    if (Head & ChunkIsMapped) {
      const auto Skipped = Memory.read<uint64_t>(Chunk);
      return Bytes >= Size + ChunkHeaderBytes && Bytes < AddressLimit &&
             Skipped <= Chunk && (Chunk - Skipped) % PageBytes == 0 &&
             (Chunk + Bytes) % PageBytes == 0;
    }
    // A rest that is too small for a chunk stays with the block.
    const uint64_t Needed =
        std::max(llvm::alignTo(Size + 8, 16), LeastChunkBytes);
    return Bytes % 16 == 0 && Bytes - Needed <= LeastChunkBytes;
  }

  /// The next chunk, or zero if this is none or reaches past `Limit`.
  uint64_t after(uint64_t Chunk, uint64_t Limit) {
    const uint64_t Head = headOf(Chunk), Bytes = bytesIn(Head);
    return Head & ChunkIsMapped || Bytes % 16 != 0 || Bytes < LeastChunkBytes ||
                   Bytes > Limit - Chunk
               ? 0
               : Chunk + Bytes;
  }

  bool isChunkInUse(uint64_t Chunk, uint64_t Size) {
    const uint64_t Head = headOf(Chunk);
    return fits(Chunk, Head, Size) &&
           (Head & ChunkIsMapped ||
            headOf(Chunk + bytesIn(Head)) & PreviousIsInUse);
  }

  /// The true header always fits. A program's data may look like another, and
  /// then the chunks before it decide.
  uint64_t chooseChunk(uint64_t Early, uint64_t Late, uint64_t Size) {
    // If neither is in use, a write past the end has hit the next header.
    if (!isChunkInUse(Late, Size))
      return fits(Early, headOf(Early), Size) ? Early : Late;
    if (!isChunkInUse(Early, Size))
      return Late;
    uint64_t At = Cursor;
    while (At != 0 && At < Early)
      At = after(At, Late);
    if (At == Early || At == Late)
      return At;
    const bool IsEarlyMapped = headOf(Early) & ChunkIsMapped;
    if (IsEarlyMapped != ((headOf(Late) & ChunkIsMapped) != 0))
      return IsEarlyMapped ? Early : Late;
    ++Found.UnsoundBlocks;
    return Late;
  }

  void moveTo(uint64_t Address) {
    while (true) {
      if (In && Address >= In->End) {
        passGap(In->Chunks.End);
        In = nullptr;
        Cursor = 0;
      }
      if (In || Ahead.empty() || Address < Ahead.front().Start)
        return;
      In = &Ahead.front();
      Ahead = Ahead.subspan(1);
      Cursor = In->Chunks.Start;
    }
  }

  /// Walks the chunks from the cursor to `End`, none of which is recorded.
  void passGap(uint64_t End) {
    if (!In || Cursor == 0 || Cursor >= End || !(In->IsBelowBreak || IsForked))
      return;
    // malloc leaves the break at the end of a page, so what the program took
    // starts there, even if its first words look like a header.
    uint64_t Doubtful = End;
    for (uint64_t At = Cursor, Next = 0; At < End; At = Next) {
      Next = after(At, End);
      if (At % PageBytes == 0 || Next == 0)
        Doubtful = std::min(Doubtful, At);
      if (Next == 0)
        return Found.Unexplained.push_back({Doubtful, End});
      if (IsForked && Next != In->Chunks.End && headOf(Next) & PreviousIsInUse)
        appendRange(Found.Inherited, {At + ChunkHeaderBytes, Next + 16});
    }
  }

  std::span<const GlibcRegion> Ahead;
  ImageReader Memory;
  const uint64_t PageBytes;
  const bool IsForked;
  const GlibcRegion *In = nullptr;
  uint64_t Cursor = 0; ///< The chunk after the last block's. Zero: not known.
  GlibcFindings Found;
};

} // namespace

std::vector<GlibcRegion>
findGlibcRegions(const Target &From, const anchor::Anchor &Anchor,
                 std::span<const ModuleLayout> Modules) {
  if (!Anchor.IsGlibc)
    return {};
  const auto Main = heapBelow(peek(From, Anchor.ProgramBreak), From, Modules);
  std::vector<GlibcRegion> Regions;
  for (const MemoryArea &Area : From.areas()) {
    if (!Area.IsWritable || Area.IsShared || mapsFile(Area) ||
        Area.End > AddressLimit)
      continue;
    uint64_t At = llvm::alignTo(Area.Start, ArenaHeapBytes);
    for (uint64_t Tried = 0; At < Area.End && Tried < MaxArenaHeapsInArea;
         ++Tried, At += ArenaHeapBytes)
      if (!Main || At + ArenaHeapBytes <= Main->Start || At >= Main->End)
        if (const auto Heap = arenaHeapAt(From, At))
          Regions.push_back(*Heap);
  }
  if (Main)
    Regions.insert(
        std::ranges::lower_bound(Regions, Main->Start, {}, &GlibcRegion::Start),
        *Main);
  return Regions;
}

GlibcFindings placeGlibcBlocks(std::span<HeapBlock> Blocks,
                               std::span<const GlibcRegion> Regions,
                               const MemoryImage &Memory, uint64_t PageBytes,
                               bool IsForked) {
  ChunkWalk Walk(Regions, Memory, PageBytes, IsForked);
  for (HeapBlock &Block : Blocks)
    Walk.place(Block);
  return Walk.finish();
}

uint64_t mappedChunkBytes(uint64_t First, uint64_t Second, uint64_t PageBytes) {
  return First == 0 && Second % PageBytes == ChunkIsMapped
             ? Second - ChunkIsMapped
             : 0;
}

// It has no symbol. It is known by its bins: rings whose heads pose as chunks,
// so that an empty one points 16 bytes before itself. The last is never used.
AddressRange findMainArena(const ModuleLayout &Libc,
                           const MemoryImage &Memory) {
  constexpr uint64_t BinCount = 127, FastBinCount = 10;
  constexpr uint64_t MaxDataBytes = 1 << 20;
  ImageReader Reader(Memory);
  const auto Word = [&](uint64_t At) { return Reader.read<uint64_t>(At); };
  const auto IsEmptyBin = [&](uint64_t At) {
    return Word(At) == At - 16 && Word(At + 8) == At - 16;
  };
  const auto IsBin = [&](uint64_t At) {
    return IsEmptyBin(At) || (Word(At) != 0 && Word(At) % 16 == 0 &&
                              !Libc.Extent.contains(Word(At)));
  };
  for (const AddressRange &Data : Libc.Data) {
    for (uint64_t Last = std::min(Data.End, Data.Start + MaxDataBytes);
         Last >= Data.Start + 16 * (BinCount + 1); Last -= 8) {
      uint64_t Bins = 0;
      if (IsEmptyBin(Last))
        while (Bins < BinCount && IsBin(Last - 16 * Bins))
          ++Bins;
      if (Bins < BinCount)
        continue;
      // Before the bins come the top chunk, the last remainder, and in most
      // versions the fast bins.
      uint64_t Start = Last - 16 * BinCount;
      for (uint64_t Bin = FastBinCount; Bin-- > 0; Start -= 8)
        if (const uint64_t Chunk = Word(Start - 8);
            Chunk != 0 &&
            (Word(Chunk + 8) & ~ChunkFlags) != LeastChunkBytes + 16 * Bin)
          break;
      return {Start, Last};
    }
  }
  return {};
}

} // namespace mprof
