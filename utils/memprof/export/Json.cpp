//===- Json.cpp - The whole profile as one JSON object --------------------===//

#include "export/Formats.h"
#include "export/JsonParts.h"
#include "model/Scans.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace mprof {
namespace {

using RecordRun = std::span<const Record *const>;

/// Records that differ only in size or rate are one record in JSON.
auto identityOf(const Record *R) {
  return std::tuple(R->Allocator, R->Stack, R->Type, R->Labels);
}

void writeRecord(JsonWriter &Json, const Profile &P, RecordRun Parts) {
  Counts Sum;
  std::map<uint32_t, Amount> BySize;
  for (const Record *Part : Parts) {
    Sum += Part->Figures;
    BySize[Part->SizeClass] += Part->Figures.Allocated;
  }

  const Record &R = *Parts.front();
  Json.text("allocator", P.Allocators[R.Allocator].Name);
  writeTypeName(Json, P.Types[R.Type]);
  writeLabels(Json, P.LabelSets[R.Labels]);
  writeCounts(Json, Sum);
  Json.array("sizes", [&] {
    for (const auto &Size : BySize)
      Json.element([&] {
        writeSizeClass(Json, Size.first);
        Json.number("alloc_calls", Size.second.Calls);
        Json.number("alloc_bytes", Size.second.Bytes);
      });
  });
  writeStack(Json, P, framesOf(P.Stacks, R.Stack));
}

void writeRecords(JsonWriter &Json, const Profile &P) {
  std::vector<const Record *> Sorted;
  Sorted.reserve(P.Records.size());
  for (const Record &R : P.Records)
    Sorted.push_back(&R);
  std::ranges::sort(Sorted, {}, identityOf);

  for (auto Begin = Sorted.begin(), End = Begin; Begin != Sorted.end();
       Begin = End) {
    while (End != Sorted.end() && identityOf(*End) == identityOf(*Begin))
      ++End;
    Json.element([&] { writeRecord(Json, P, {Begin, End}); });
  }
}

void writeTimeline(JsonWriter &Json, const Profile &P, AllocatorId Of) {
  for (const TimelinePoint &Point : P.Allocators[Of].Timeline)
    Json.element([&] {
      Json.number("time_us", Point.Micros);
      Json.number("live_bytes", Point.LiveBytes);
      Json.array("types", [&] {
        for (const TypeShare &Share : Point.Types)
          Json.element([&] {
            writeTypeName(Json, P.Types[Share.Type]);
            Json.number("live_bytes", Share.Bytes);
          });
      });
    });
}

void writeHolding(JsonWriter &Json, const Profile &P, const Scan &S,
                  const Holding &H) {
  Json.text("state", reachName(H.State));
  writeTexts(Json, "path", stepsTo(S, H.Place));
  Json.boolean("shared", H.IsShared);
  writeTypeName(Json, P.Types[H.Type]);
  writeLabels(Json, P.LabelSets[H.Labels]);
  Json.number("calls", H.Calls);
  Json.number("objects", H.Objects);
  Json.number("bytes", H.Bytes);
  Json.number("unused_bytes", H.UnusedBytes);
  Json.number("pinned_bytes", H.PinnedBytes);
  writeStack(Json, P, framesOf(P.Stacks, H.Stack));
}

void writeScan(JsonWriter &Json, const Profile &P, const Scan &S) {
  Json.text("name", S.Name);
  Json.number("pid", S.Pid);
  Json.number("time_us", S.Micros);
  Json.boolean("verdict", S.HasVerdict);
  writeTexts(Json, "warnings", S.Warnings);
  Json.array("holdings", [&] {
    for (const Holding &H : S.Holdings)
      Json.element([&] { writeHolding(Json, P, S, H); });
  });
  Json.array("cycles", [&] {
    for (const Cycle &C : S.Cycles)
      Json.element([&] { writeCycle(Json, C); });
  });
  writeMemory(Json, S.Memory);
}

} // namespace

void exportJson(const Profile &P, const ExportOptions & /*Options*/,
                llvm::raw_ostream &Out) {
  JsonWriter Json(Out);
  writeRun(Json, P);
  Json.object("totals", [&] {
    const Counts Heap = P.totals();
    Json.number("alloc_calls", Heap.Allocated.Calls);
    Json.number("alloc_bytes", Heap.Allocated.Bytes);
    Json.number("free_calls", Heap.Freed.Calls);
    Json.number("free_bytes", Heap.Freed.Bytes);
    Json.number("peak_bytes", Heap.AtPeak.Bytes);
  });
  Json.number("peak_time_us", P.Allocators[HeapAllocator].PeakMicros);
  Json.array("records", [&] { writeRecords(Json, P); });
  Json.array("types", [&] {
    for (const Type &T : std::span(P.Types).subspan(1))
      Json.element([&] { writeType(Json, P, T); });
  });
  Json.array("allocators", [&] {
    const std::vector<Counts> Sums = P.totalsByAllocator();
    for (AllocatorId Id = 0; Id < Sums.size(); ++Id)
      Json.element([&] {
        writeAllocator(Json, P, Id, Sums[Id]);
        Json.array("timeline", [&] { writeTimeline(Json, P, Id); });
      });
  });
  writeCounters(Json, P);
  Json.array("timeline", [&] { writeTimeline(Json, P, HeapAllocator); });
  Json.array("scans", [&] {
    for (const Scan &S : P.Scans)
      Json.element([&] { writeScan(Json, P, S); });
  });
}

} // namespace mprof
