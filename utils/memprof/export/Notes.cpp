//===- Notes.cpp - What a reader should know of the figures ---------------===//

#include "export/Notes.h"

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

} // namespace

std::vector<Caveat> caveatsOf(const Profile &P) {
  std::vector<Caveat> Caveats;
  if (P.isEstimated())
    Caveats.push_back({describeSampling(P)});
  if (P.Run.Merged)
    Caveats.push_back({"the peak is the sum of each process's own peak: the "
                       "most that they could have held at once"});
  for (const std::string &Warning : P.Warnings)
    Caveats.push_back({Warning, true});
  return Caveats;
}

std::vector<std::string> runNotes(const Profile &P) {
  std::vector<std::string> Notes;
  for (const Caveat &C : caveatsOf(P))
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
  std::vector<std::string> Notes = runNotes(P);
  if (Allocator != HeapAllocator)
    Notes.push_back("These are the blocks of the arena '" +
                    printable(P.Allocators[Allocator].Name) +
                    "'. Its peak is what it held when the heap peaked.");
  for (const std::string &Warning : P.Warnings)
    Notes.push_back("Warning: " + printable(Warning));
  return Notes;
}

} // namespace mprof
