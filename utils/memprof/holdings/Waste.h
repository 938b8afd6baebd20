//===- Waste.h - Pinned pages and unused capacity ---------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_HOLDINGS_WASTE_H
#define MEMPROF_TOOL_HOLDINGS_WASTE_H

#include "analysis/Advice.h"
#include "holdings/HoldingSelection.h"

namespace mprof {

/// In the order of MemoryPart.
inline constexpr std::array<std::string_view, MemoryPartNames.size()>
    MemoryPartMeanings = {"live blocks, as requested",
                          "the allocator's headers and rounding for them",
                          "free space on pages that have a live block",
                          "the allocator's pages that have none",
                          "the program's anonymous mappings",
                          "the threads' stacks",
                          "global and static variables",
                          "code and mapped files",
                          "MemProf itself",
                          "the rest"};

/// The sum of those scans' accounts that have one.
std::optional<MemoryAccount> sumAccounts(const HoldingSelection &Chosen);

/// Without blocks, a scan cannot tell the heap's pages apart.
bool knowsPart(const HoldingSelection &Chosen, MemoryPart Part);

/// The calls that would have the process's allocators return their free pages.
std::vector<std::string_view> findTrimCalls(const Profile &P);

/// Some holdings, and the one among them that wastes most.
struct Waster {
  RecordKey Largest;
  std::string_view Member;  ///< That holds it, or LostRoot.
  bool HasOneMember = true; ///< The others have the same.
  HeldAmount Sum;
};

/// Those that pin pages, most pinned bytes first.
std::vector<Waster> findPinningTypes(const HoldingSelection &Chosen);
/// The same for each pair of type and stack.
std::vector<Waster> findPinningStacks(const HoldingSelection &Chosen);

/// Findings that are worth a reader's time, the largest first.
std::vector<Finding> adviseOnCapacity(const HoldingSelection &Chosen);
std::vector<Finding> adviseOnPinning(const HoldingSelection &Chosen);

} // namespace mprof

#endif // MEMPROF_TOOL_HOLDINGS_WASTE_H
