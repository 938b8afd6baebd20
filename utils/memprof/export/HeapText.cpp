//===- HeapText.cpp - Go's legacy heap profile ----------------------------===//
//
// The text that Go serves for `debug=1`. Its records hold raw samples, which
// the reader scales by the one rate in the header.
//
//===----------------------------------------------------------------------===//

#include "export/Formats.h"
#include "export/FrameText.h"
#include "export/Notes.h"
#include "text/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

namespace mprof {
namespace {

// pprof refuses a file with a line of more than 64 KiB.
constexpr size_t MaxFrames = 4096;
constexpr size_t MaxTextBytes = 4096;

struct Entry {
  const Record *Source;
  Amount Live, Allocated;
};

std::string shortened(std::string_view Text) {
  return printable(Text.substr(0, MaxTextBytes));
}

/// The records' one rate. With several, the header cannot tell the reader how
/// to scale, so this gives 1 and the file holds estimates.
uint32_t headerRate(const Profile &P, AllocatorId Allocator) {
  uint32_t Rate = 0;
  for (const Record &R : P.Records) {
    if (R.Allocator != Allocator)
      continue;
    if (Rate != 0 && Rate != R.SampleBytes)
      return 1;
    Rate = R.SampleBytes;
  }
  return std::max(Rate, 1U);
}

/// pprof refuses bytes without a block, as a running process may show.
Amount withABlock(Amount A) {
  if (A.Calls == 0 && A.Bytes != 0)
    A.Calls = 1;
  return A;
}

std::vector<Entry> entriesOf(const Profile &P, AllocatorId Allocator,
                             uint32_t Rate) {
  std::vector<Entry> Entries;
  for (const Record &R : P.Records) {
    if (R.Allocator != Allocator)
      continue;
    const Counts &C = Rate > 1 ? P.samplesOf(R) : R.Figures;
    Entries.push_back({&R, withABlock(C.live()), withABlock(C.Allocated)});
  }
  llvm::stable_sort(Entries, [](const Entry &A, const Entry &B) {
    return A.Live.Bytes > B.Live.Bytes;
  });
  return Entries;
}

void writeHeader(const std::vector<Entry> &Entries, uint32_t Rate,
                 llvm::raw_ostream &Out) {
  Amount Live, Allocated;
  bool HasEmptyBlocks = false;
  for (const Entry &E : Entries) {
    Live += E.Live;
    Allocated += E.Allocated;
    for (const Amount &A : {E.Live, E.Allocated})
      HasEmptyBlocks |= A.Calls != 0 && A.Bytes == 0;
  }
  // pprof offers `alloc_space` only if the two pairs differ as text.
  const bool NothingFreed =
      Live.Calls == Allocated.Calls && Live.Bytes == Allocated.Bytes;
  Out << "heap profile: " << Live.Calls << ": " << Live.Bytes << " ["
      << (NothingFreed ? "0" : "") << Allocated.Calls << ": " << Allocated.Bytes
      << "] @ ";
  // Under `heap/N`, pprof does not count blocks of no bytes.
  if (Rate == 1 && HasEmptyBlocks)
    Out << "heapprofile\n";
  else
    Out << "heap/" << uint64_t{Rate} * 2 << '\n';
}

/// As in Go's other text profiles.
void writeLabels(const Profile &P, const Record &R, llvm::raw_ostream &Out) {
  std::string Pairs;
  const auto Add = [&](std::string_view Key, std::string_view Value) {
    Pairs += Pairs.empty() ? "" : ", ";
    Pairs += quoteJson(Key) + ':' + quoteJson(Value);
  };
  if (R.Type != UnknownType)
    Add("type", P.Types[R.Type].Name);
  for (const Label &L : P.LabelSets[R.Labels])
    Add(L.Key, L.Value);
  if (!Pairs.empty())
    Out << "# labels: {" << shortened(Pairs) << "}\n";
}

void writeEntry(const Profile &P, const Entry &E,
                const std::vector<std::string> &Comments,
                llvm::raw_ostream &Out) {
  std::vector<LocationId> Frames = exportedFrames(P, E.Source->Stack);
  Frames.resize(std::min(Frames.size(), MaxFrames));

  Out << E.Live.Calls << ": " << E.Live.Bytes << " [" << E.Allocated.Calls
      << ": " << E.Allocated.Bytes << "] @";
  // These are return addresses, from which a reader takes 1.
  for (const LocationId Id : Frames)
    Out << ' ' << llvm::format_hex(inventedAddress(Id) + 1, 0);
  Out << '\n';
  writeLabels(P, *E.Source, Out);
  for (const LocationId Id : Frames)
    Out << Comments[Id];
  Out << '\n';
}

std::vector<std::string> frameComments(const Profile &P) {
  std::vector<std::string> Comments(P.Locations.size());
  for (LocationId Id = 0; Id < Comments.size(); ++Id) {
    const Location &Where = P.Locations[Id];
    llvm::raw_string_ostream(Comments[Id])
        << "#\t" << llvm::format_hex(inventedAddress(Id), 0) << '\t'
        << shortened(functionText(P, Where.Function)) << "+0x0\t"
        << (Where.File.empty() ? "?" : shortened(Where.File)) << ':'
        << Where.Line << '\n';
  }
  return Comments;
}

/// Every field that Go prints. Those of its collector and stacks are zero.
void writeMemStats(const Profile &P, llvm::raw_ostream &Out) {
  const Counts Heap = P.totals();
  const format::SystemStats &System = P.Run.System;
  const auto Field = [&](const char *Name, const auto &Value) {
    Out << "# " << Name << " = " << Value << '\n';
  };
  Out << "\n# runtime.MemStats\n";
  Field("Alloc", Heap.live().Bytes);
  Field("TotalAlloc", Heap.Allocated.Bytes);
  Field("Sys", saturatingAdd(System.HeapSys, System.ProfilerSys));
  Field("Lookups", 0);
  Field("Mallocs", Heap.Allocated.Calls);
  Field("Frees", Heap.Freed.Calls);
  Field("HeapAlloc", Heap.live().Bytes);
  Field("HeapSys", System.HeapSys);
  Field("HeapIdle", System.HeapIdle);
  Field("HeapInuse", System.HeapInuse);
  Field("HeapReleased", System.HeapReleased);
  Field("HeapObjects", Heap.live().Calls);
  for (const char *Name : {"Stack", "MSpan", "MCache"})
    Field(Name, "0 / 0");
  Field("BuckHashSys", 0);
  Field("GCSys", System.ProfilerSys);
  for (const char *Name : {"OtherSys", "NextGC", "LastGC"})
    Field(Name, 0);
  for (const char *Name : {"PauseNs", "PauseEnd"})
    Field(Name, "[]");
  for (const char *Name : {"NumGC", "NumForcedGC", "GCCPUFraction"})
    Field(Name, 0);
  Field("DebugGC", "false");
  Field("MaxRSS", System.MaxRss);
}

} // namespace

void exportHeapText(const Profile &P, const ExportOptions &Options,
                    llvm::raw_ostream &Out) {
  const uint32_t Rate = headerRate(P, Options.Allocator);
  const std::vector<Entry> Entries = entriesOf(P, Options.Allocator, Rate);
  const std::vector<std::string> Comments = frameComments(P);

  writeHeader(Entries, Rate, Out);
  for (const Entry &E : Entries)
    writeEntry(P, E, Comments, Out);
  writeMemStats(P, Out);
  for (const std::string &Note : exportNotes(P, Options.Allocator))
    Out << "# " << shortened(Note) << '\n';
  if (Rate > 1)
    Out << "# The header and the records hold the samples, not yet scaled.\n";
}

} // namespace mprof
