//===- Notes.cpp - What a reader should know of the figures ---------------===//

#include "export/Notes.h"

#include "text/Text.h"

namespace mprof {

std::vector<std::string> runNotes(const Profile &P) {
  std::vector<std::string> Notes;
  if (P.isEstimated())
    Notes.emplace_back("The figures are estimates from sampling.");
  if (P.Run.Merged)
    Notes.emplace_back("This merges several profiles: its peak is the sum of "
                       "their peaks, and it has no timeline.");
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
