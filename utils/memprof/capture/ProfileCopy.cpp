//===- ProfileCopy.cpp - The target's profile at that instant -------------===//

#include "capture/ProfileCopy.h"

#include "capture/Peeking.h"
#include "file/InputFile.h"
#include "file/Reader.h"
#include "model/ProfileBuilder.h"
#include "text/Failure.h"

#include "llvm/ADT/StringMap.h"

#include <chrono>
#include <climits>

namespace mprof {
namespace {

format::Header headerOfCopy(std::string_view Bytes) {
  format::Header Header = {};
  Bytes.copy(reinterpret_cast<char *>(&Header), sizeof Header);
  return Header;
}

bool isProfileOf(const anchor::Anchor &Anchor, const format::Header &Header) {
  return std::ranges::equal(Header.Magic, format::Magic) &&
         Header.Pid == Anchor.Pid && Header.RunId == Anchor.RunId &&
         Header.StartUnixMicros == Anchor.StartUnixMicros &&
         !(Header.Flags & format::Merged);
}

/// Empty unless all of it is there.
std::string profileInMemory(const Target &From, const anchor::Anchor &Anchor) {
  const uint64_t Used = peek(From, Anchor.ProfileBytes);
  if (Used < sizeof(format::Header) || Used > anchor::MaxProfileBytes)
    return {};
  std::string Bytes;
  for (uint64_t Pointer = Anchor.ProfileSegments; Bytes.size() < Used;
       Pointer += 8) {
    const size_t Done = Bytes.size();
    Bytes.resize(std::min(Used, Done + anchor::SegmentBytes));
    if (!From.read(peek(From, Pointer), std::span(Bytes).subspan(Done)))
      return {};
  }
  format::Header Header = headerOfCopy(Bytes);
  if (!isProfileOf(Anchor, Header))
    return {};
  // What the file had no room for is in memory all the same.
  Header.UsedBytes = Used;
  if (const bool IsLive = From.residentIn({}).has_value();
      IsLive && !(Header.Flags & format::Finished)) {
    const uint64_t Now = std::chrono::system_clock::now().time_since_epoch() /
                         std::chrono::microseconds(1);
    Header.LatestMicros = std::max(Header.LatestMicros,
                                   Now - std::min(Now, Header.StartUnixMicros));
  }
  std::memcpy(Bytes.data(), &Header, sizeof Header);
  return Bytes;
}

/// The mapping has the name that the file had last.
std::string pathOfProfile(const Target &From, const anchor::Anchor &Anchor) {
  const MemoryArea *Area =
      rangeHolding(From.areas(), peek(From, Anchor.ProfileSegments));
  if (Area && mapsFile(*Area) && peekHeader(From.pathOf(*Area)))
    return From.pathOf(*Area);
  const auto Text = peekArray<char>(From, Anchor.ProfilePath, PATH_MAX);
  return {Text.begin(), std::ranges::find(Text, '\0')};
}

llvm::StringRef bytesOfKey(const RecordKey &Key) {
  static_assert(std::has_unique_object_representations_v<RecordKey>);
  return {reinterpret_cast<const char *>(&Key), sizeof Key};
}

/// Returns by how many blocks the record was off.
uint64_t settleRecord(Record &R, Amount Live, const Profile &In) {
  const Amount Was = R.Figures.live();
  if (Was.Calls == Live.Calls && Was.Bytes == Live.Bytes)
    return 0;
  Live.Objects = objectsIn(Live, R, In.Types[R.Type].Size);
  for (const auto Figure : {&Amount::Calls, &Amount::Objects, &Amount::Bytes}) {
    uint64_t &Allocated = R.Figures.Allocated.*Figure;
    Allocated = std::max(Allocated, Live.*Figure);
    R.Figures.Freed.*Figure = Allocated - Live.*Figure;
  }
  R.Figures.Temporaries =
      std::min(R.Figures.Temporaries, R.Figures.Freed.Calls);
  return std::max(Was.Calls, Live.Calls) - std::min(Was.Calls, Live.Calls);
}

} // namespace

ProfileCopy copyProfile(const Target &From, const RuntimeView &Runtime,
                        const std::string &Path) {
  ProfileCopy Copy;
  if (Path.empty())
    Copy.Bytes = profileInMemory(From, Runtime.Anchor);
  if (Copy.Bytes.empty()) {
    Copy.Path = Path.empty() ? pathOfProfile(From, Runtime.Anchor) : Path;
    const std::string Cure = "; name the file that it wrote with --profile";
    const std::optional<format::Header> Header = peekHeader(Copy.Path);
    if (!Header)
      throw Failure(subjectOf(From),
                    "cannot read its profile " + Copy.Path + Cure);
    if (!isProfileOf(Runtime.Anchor, *Header))
      throw Failure(Copy.Path,
                    "not the profile of this " + subjectOf(From) + Cure);
    Copy.Bytes = InputFile(Copy.Path).readAll();
  }
  const format::Header Header = headerOfCopy(Copy.Bytes);
  Copy.IsSampled = Runtime.HasMissedBlocks && Header.SampleBytes > 1;
  Copy.LacksOnlyChild =
      (Header.Flags & (format::LacksChild | format::Incomplete)) ==
      format::LacksChild;
  return Copy;
}

BucketKeys::BucketKeys(std::string_view ProfileBytes, Capture &Into) {
  llvm::StringMap<uint32_t> Known;
  Into.Snapshot =
      parseProfile(ProfileBytes, [&](uint64_t Offset, const RecordKey &Key) {
        if (Key.Allocator != HeapAllocator || Offset >= anchor::MaxProfileBytes)
          return;
        const auto [Entry, IsNew] =
            Known.try_emplace(bytesOfKey(Key), Into.Keys.size());
        if (IsNew)
          Into.Keys.push_back(Key);
        OfLine.resize(Offset / anchor::BucketAlignment + 1, None);
        OfLine.back() = Entry->second;
      });
  Into.Snapshot.Scans.clear();
  Into.Snapshot.Run.Snapshot = true;
}

uint64_t settleLiveFigures(Capture &Of) {
  std::vector<Amount> Live(Of.Keys.size());
  for (const HeapBlock &Block : Of.Blocks) {
    ++Live[Block.Key].Calls;
    Live[Block.Key].Bytes += Block.Size;
  }
  llvm::StringMap<Amount> Unsettled;
  for (size_t Key = 0; Key < Live.size(); ++Key)
    if (Live[Key].Calls != 0)
      Unsettled[bytesOfKey(Of.Keys[Key])] = Live[Key];

  Profile &Snapshot = Of.Snapshot;
  uint64_t Off = 0;
  for (Record &R : Snapshot.Records) {
    if (R.Allocator != HeapAllocator)
      continue;
    const Amount Held = Unsettled.lookup(bytesOfKey(R));
    Unsettled.erase(bytesOfKey(R));
    Off = saturatingAdd(Off, settleRecord(R, Held, Snapshot));
  }
  // A bucket's first block may be in the table, and not counted yet.
  for (size_t Key = 0; Key < Live.size(); ++Key)
    if (Unsettled.contains(bytesOfKey(Of.Keys[Key]))) {
      Snapshot.Records.push_back({Of.Keys[Key], {}});
      Off += settleRecord(Snapshot.Records.back(), Live[Key], Snapshot);
    }
  return Off;
}

} // namespace mprof
