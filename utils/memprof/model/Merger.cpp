//===- Merger.cpp - Sums profiles -----------------------------------------===//

#include "model/Merger.h"

#include "llvm/ADT/DenseMap.h"

#include <algorithm>

namespace mprof {

void Merger::addRun(const RunInfo &Next) {
  RunInfo &Run = Sum.run();
  if (Commands.empty()) {
    Run = Next;
  } else {
    Run.StartUnixMicros = std::min(Run.StartUnixMicros, Next.StartUnixMicros);
    Run.DurationMicros = std::max(Run.DurationMicros, Next.DurationMicros);
    Run.SampleBytes = std::max(Run.SampleBytes, Next.SampleBytes);
    Run.Finished &= Next.Finished;
    Run.GlibcHeap &= Next.GlibcHeap;
    Run.Snapshot &= Next.Snapshot;
    Run.Forked &= Next.Forked;
    Run.Blind |= Next.Blind;
    Run.Incomplete |= Next.Incomplete;
    using Stats = format::SystemStats;
    for (const auto Figure : {&Stats::HeapSys, &Stats::HeapInuse,
                              &Stats::HeapIdle, &Stats::HeapReleased})
      Run.System.*Figure =
          saturatingAdd(Run.System.*Figure, Next.System.*Figure);
    // Processes share pages, which a sum would count once for each.
    for (const auto Figure : {&Stats::MaxRss, &Stats::ProfilerSys})
      Run.System.*Figure = std::max(Run.System.*Figure, Next.System.*Figure);
  }
  if (std::ranges::find(Commands, Next.Command) == Commands.end())
    Commands.push_back(Next.Command);
}

void Merger::add(const Profile &P) {
  addRun(P.Run);
  for (const std::string &Warning : P.Warnings)
    Sum.addWarning(Warning);
  for (const Counter &C : P.Counters)
    Sum.addCounter(C.Name, C.Count);

  // A long name may be shared by very many entries, and is hashed only once.
  llvm::DenseMap<const char *, std::string_view> Strings;
  const auto Own = [&](std::string_view Text) {
    std::string_view &Copy = Strings[Text.data()];
    return Copy.empty() ? Copy = Sum.addString(Text) : Copy;
  };

  // Each table's ids in `P` become ids in the sum.
  std::vector<LocationId> Locations;
  Locations.reserve(P.Locations.size());
  for (const Location &L : P.Locations)
    Locations.push_back(Sum.addLocation(
        Own(P.Functions[L.Function].LinkageName), Own(L.File), L.Line));

  std::vector<StackId> Stacks(P.Stacks.size(), EmptyStack);
  for (StackId Id = 1; Id < P.Stacks.size(); ++Id)
    Stacks[Id] = Sum.addStack(Stacks[P.Stacks[Id].Caller],
                              Locations[P.Stacks[Id].Location]);

  std::vector<TypeId> Types(P.Types.size(), UnknownType);
  for (TypeId Id = 1; Id < P.Types.size(); ++Id) {
    Type Copy = P.Types[Id];
    Copy.Name = Own(Copy.Name);
    Copy.DisplayName = Own(Copy.DisplayName);
    Copy.Holds = Types[Copy.Holds];
    for (Field &F : Copy.Fields) {
      F.Name = Own(F.Name);
      F.TypeName = Own(F.TypeName);
    }
    Types[Id] = Sum.addType(std::move(Copy));
  }

  std::vector<LabelSetId> LabelSets;
  LabelSets.reserve(P.LabelSets.size());
  for (LabelSet Copy : P.LabelSets) {
    for (Label &L : Copy)
      L = {Own(L.Key), Own(L.Value)};
    LabelSets.push_back(Sum.addLabels(std::move(Copy)));
  }

  std::vector<AllocatorId> Allocators(P.Allocators.size(), HeapAllocator);
  for (AllocatorId Id = 1; Id < P.Allocators.size(); ++Id) {
    const Allocator &A = P.Allocators[Id];
    Allocators[Id] = Sum.addArena(Own(A.Kind), Own(A.Name));
    Sum.allocator(Allocators[Id]).PeakedWithHeap |= A.PeakedWithHeap;
  }

  for (const Record &R : P.Records) {
    RecordKey Key = R;
    Key.Stack = Stacks[R.Stack];
    Key.Type = Types[R.Type];
    Key.Labels = LabelSets[R.Labels];
    Key.Allocator = Allocators[R.Allocator];
    Sum.addRecord(Key, P.samplesOf(R));
  }
}

Profile Merger::finish() {
  RunInfo &Run = Sum.run();
  Run.Merged = true;
  Run.Pid = 0;
  Run.RunId = 0;
  if (Commands.size() > 1)
    Run.Command +=
        " (and " + std::to_string(Commands.size() - 1) +
        (Commands.size() > 2 ? " other commands)" : " other command)");
  return Sum.finish();
}

} // namespace mprof
