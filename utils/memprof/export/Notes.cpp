//===- Notes.cpp - What a reader should know of the figures ---------------===//

#include "export/Notes.h"

#include "analysis/ResidentSet.h"
#include "analysis/Selection.h"
#include "text/Text.h"
#include "text/Units.h"

#include "llvm/ADT/StringExtras.h"

namespace mprof {
namespace {

std::string describeSampling(const Profile &P) {
  uint64_t Least = UINT64_MAX, Most = 0;
  for (const Record &R : P.Records) {
    Least = std::min<uint64_t>(Least, R.SampleBytes);
    Most = std::max<uint64_t>(Most, R.SampleBytes);
  }
  if (Most <= 1)
    Least = Most = P.Run.SampleBytes;
  return "figures are estimates from sampling: one sample in every " +
         (Least == Most ? "" : formatBytes(Least) + " to ") +
         formatBytes(Most) + " allocated";
}

std::string describeUnexplained(const Profile &P, const ResidentGaps &Gaps) {
  return formatBytes(Gaps.Unexplained) + " of the " +
         formatBytes(P.Run.System.MaxRss) +
         " resident is unexplained: name the program's allocator under [heap] "
         "in -fmemprof-pools=FILE; or it is " +
         (Gaps.MayBeReserved ? "reserved mappings now in use"
                             : "code, static data, stacks") +
         ", or freed memory that malloc keeps" +
         (P.Scans.empty() ? "" : "; `memprof rss` tells these apart");
}

void addAllocatorCaveats(const Profile &P, std::span<const AllocatorId> Shown,
                         const ResidentGaps &Gaps,
                         std::vector<Caveat> &Caveats) {
  size_t Parts = 0;
  for (const AllocatorId Id : Shown)
    Parts += P.Allocators[Id].Parts;
  if (Parts > 1)
    Caveats.push_back({"the peak is the sum of " + formatCount(Parts) +
                       " allocators' own peaks: the most that they could have "
                       "held at once"});
  if (peakedWithHeap(P, Shown))
    Caveats.push_back({NoOwnPeak});
  if (Gaps.Mapped != 0 && Shown.size() == 1 && Shown[0] == HeapAllocator)
    Caveats.push_back({"these figures are the heap's alone, and the program "
                       "also mapped up to " +
                       formatBytes(Gaps.Mapped) + ": see --allocator mmap"});
}

} // namespace

std::vector<Caveat> caveatsOf(const Profile &P,
                              std::span<const AllocatorId> Shown) {
  std::vector<Caveat> Caveats;
  if (P.isEstimated())
    Caveats.push_back({describeSampling(P)});
  if (P.Run.Merged)
    Caveats.push_back({"the peak is the sum of each process's own peak: the "
                       "most that they could have held at once",
                       /*IsWarning=*/false, /*IsOfPeak=*/true});
  const ResidentGaps Gaps = findResidentGaps(P);
  addAllocatorCaveats(P, Shown, Gaps, Caveats);
  if (Gaps.Unexplained != 0)
    Caveats.push_back(
        {describeUnexplained(P, Gaps), /*IsWarning=*/false, /*IsOfPeak=*/true});
  for (const std::string &Warning : P.Warnings)
    Caveats.push_back({Warning, true});
  return Caveats;
}

std::string whyNoTotal(const Profile &P) {
  const auto Others = std::span(P.Allocators).subspan(1);
  if (Others.empty())
    return {};
  std::string Text = "Do not add allocators up: each peaks at its own time";
  if (!std::ranges::all_of(Others, &Allocator::isMappings))
    Text += "; an arena's or a pool's chunks usually lie in the heap or in a "
            "mapping";
  if (std::ranges::any_of(Others, &Allocator::isMappings))
    Text += "; mapped bytes need not be resident";
  return Text + '.';
}

std::vector<std::string> runNotes(const Profile &P,
                                  std::span<const AllocatorId> Shown) {
  std::vector<std::string> Notes;
  for (const Caveat &C : caveatsOf(P, Shown))
    if (!C.IsWarning)
      Notes.push_back(llvm::toUpper(C.Text.front()) + C.Text.substr(1) + '.');
  if (P.Run.Merged)
    Notes.emplace_back("A merged profile has no timeline.");
  if (P.Run.Snapshot)
    Notes.emplace_back("This is a snapshot of a running process.");
  else if (!P.Run.Finished)
    Notes.emplace_back("The process was still running, or did not exit "
                       "normally.");
  return Notes;
}

std::vector<std::string> exportNotes(const Profile &P, AllocatorId Allocator) {
  std::vector<std::string> Notes = runNotes(P, {&Allocator, 1});
  if (P.Allocators[Allocator].isMappings())
    Notes.emplace_back("These are the program's mappings. Mapped bytes need "
                       "not be resident.");
  else if (Allocator != HeapAllocator)
    Notes.push_back("These are the blocks of the arena '" +
                    printable(P.Allocators[Allocator].Name) + "'.");
  for (const std::string &Warning : P.Warnings)
    Notes.push_back("Warning: " + printable(Warning));
  return Notes;
}

} // namespace mprof
