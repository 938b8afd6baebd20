//===- RuntimeView.cpp - The runtime's anchor and its lists ---------------===//

#include "capture/RuntimeView.h"

#include "capture/Peeking.h"
#include "text/Failure.h"

#include <bit>

namespace mprof {
namespace {

/// Looks for the anchor, and notes why one that it comes across will not do.
class AnchorSearch {
public:
  explicit AnchorSearch(const Target &From) : From(From) {}

  anchor::Anchor run() {
    // Only a runtime that was linked statically is in another file.
    for (const bool WantsLibrary : {true, false})
      for (const MemoryArea &Area : From.areas())
        if (Area.IsWritable && !Area.IsShared && mapsFile(Area) &&
            WantsLibrary ==
                (Area.Name.find("libmemprof_rt") != std::string::npos))
          if (const auto Found = searchIn(Area))
            return *Found;
    throw Failure(subjectOf(From), Problem);
  }

private:
  std::optional<anchor::Anchor> searchIn(AddressRange Area) {
    constexpr size_t Stride = alignof(anchor::Anchor) / sizeof(uint64_t);
    const auto Written = From.keep({&Area, 1});
    for (const ImagePiece &Piece : Written->Pieces) {
      const auto *Words = reinterpret_cast<const uint64_t *>(Piece.Bytes);
      for (size_t At = -Piece.Start / 8 % Stride; At < Piece.size() / 8;
           At += Stride)
        if (Words[At] == anchor::Magic)
          if (const auto Found = examine(Piece.Start + 8 * At))
            return Found;
    }
    return std::nullopt;
  }

  std::optional<anchor::Anchor> examine(uint64_t Address) {
    const auto [Magic, Self, Version] =
        peek<std::array<uint64_t, 3>>(From, Address);
    if (Self != Address)
      return std::nullopt;
    const auto Found = peek<anchor::Anchor>(From, Address);
    if (Version != anchor::Version)
      Problem = "its MemProf runtime has tables of version " +
                std::to_string(Version) + ", and this memprof reads version " +
                std::to_string(anchor::Version) +
                "; use the memprof that came with that runtime";
    else if (peek<uint32_t>(From, Found.Phase) == 0)
      Problem = "it has recorded nothing since it was forked; scan its parent, "
                "or scan it once it has allocated";
    else
      return Found;
    return std::nullopt;
  }

  const Target &From;
  std::string Problem =
      "it has no MemProf runtime that can be scanned, or that has yet to "
      "start; build it with this MemProf, or start it with `memprof run --`";
};

std::vector<AddressRange> sortedUnion(std::vector<AddressRange> Ranges) {
  std::ranges::sort(Ranges, {}, &AddressRange::Start);
  std::vector<AddressRange> Union;
  for (const AddressRange &Range : Ranges)
    if (Range.End <= AddressLimit)
      appendRange(Union, Range);
  return Union;
}

} // namespace

std::string subjectOf(const Target &From) {
  return "process " + std::to_string(From.pid());
}

RuntimeView findRuntime(const Target &From) {
  RuntimeView Found;
  const anchor::Anchor &Anchor = Found.Anchor = AnchorSearch(From).run();
  if (Anchor.GranuleShift != 4 && Anchor.GranuleShift != 5)
    throw Failure(subjectOf(From), "the runtime's data is damaged");
  Found.HasMissedBlocks = peek<uint8_t>(From, Anchor.HasMissedBlocks) != 0;
  Found.FirstNoted = peek(From, Anchor.NotedBlocks);
  Found.FirstZone = peek(From, Anchor.AllocatorPages);
  Found.FirstMapping = peek(From, peek(From, Anchor.Mappings));

  std::vector<AddressRange> Tables, Segments;
  walkList(peek(From, Anchor.OwnMappings), [&](uint64_t At) {
    const auto Own = peek<anchor::OwnMapping>(From, At);
    Tables.push_back({Own.Start, Own.End});
    return Own.Next;
  });
  Found.Tables = sortedUnion(std::move(Tables));

  // Past the used ones, a forked child's list still has its parent's.
  const uint64_t Used =
      std::min(peek(From, Anchor.ProfileBytes), anchor::MaxProfileBytes);
  for (uint64_t At = 0; At * anchor::SegmentBytes < Used; ++At) {
    const uint64_t Start = peek(From, Anchor.ProfileSegments + 8 * At);
    const MemoryArea *Area = rangeHolding(From.areas(), Start);
    Segments.push_back(Area && mapsFile(*Area)
                           ? AddressRange(*Area)
                           : rangeAt(Start, anchor::SegmentBytes));
  }
  for (const MemoryArea &Area : From.areas())
    if (Area.Name.starts_with("/memfd:memprof-"))
      Segments.push_back(Area);
  Found.SharedMappings = sortedUnion(std::move(Segments));
  return Found;
}

std::vector<AddressRange> programMappings(const RuntimeView &Runtime,
                                          const MemoryImage &Tables) {
  ImageReader Reader(Tables);
  std::vector<AddressRange> Found;
  walkList(Runtime.FirstMapping, [&](uint64_t At) {
    const auto Piece = Reader.read<anchor::Mapping>(At);
    Found.push_back({Piece.Start, Piece.End});
    return Piece.Next;
  });
  return sortedUnion(std::move(Found));
}

std::vector<AddressRange> allocatorPages(const RuntimeView &Runtime,
                                         const MemoryImage &Tables) {
  using Zone = anchor::AllocatorPages;
  ImageReader Reader(Tables);
  ReadingBudget Budget(Tables);
  std::vector<AddressRange> Found;
  walkList(Runtime.FirstZone, [&](uint64_t At) {
    const auto Start = Reader.read<uint64_t>(At + offsetof(Zone, Start));
    const AddressRange Bits = {At + offsetof(Zone, Bits), At + sizeof(Zone)};
    std::vector<AddressRange> Marked;
    Budget.forEachWord<uint64_t>(Reader, Bits, [&](uint64_t In, uint64_t Word) {
      const uint64_t FirstPage = (In - Bits.Start) * 8;
      while (Word != 0) {
        const int Low = std::countr_zero(Word);
        appendRange(Marked,
                    rangeAt(Start + (FirstPage + Low) * Zone::PageBytes,
                            std::countr_one(Word >> Low) * Zone::PageBytes));
        // The carry clears that run of ones.
        Word &= Word + (uint64_t{1} << Low);
      }
    });
    Found.insert(Found.end(), Marked.begin(), Marked.end());
    return Reader.read<uint64_t>(At);
  });
  return sortedUnion(std::move(Found));
}

} // namespace mprof
