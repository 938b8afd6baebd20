//===- LiveMemory.h - A process's mappings and pages ------------*- C++ -*-===//
//
// Nothing here makes the kernel give the process a page that it did not have.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_TARGET_LIVEMEMORY_H
#define MEMPROF_TOOL_TARGET_LIVEMEMORY_H

#include "file/InputFile.h"
#include "target/Target.h"

namespace mprof {

/// Neighbouring pages of one area that are alike.
struct PageRun : AddressRange {
  enum State : uint8_t {
    Exclusive, ///< Resident, and mapped by no other process.
    Shared,    ///< Resident, as a library's or since a fork.
    Elsewhere, ///< Swapped out, or in a huge page that Rss does not count.
  };
  State Is = Exclusive;
};

/// What smaps and pagemap say of an area, beyond a MemoryArea.
struct AreaPages {
  uint64_t Inode = 0, SwappedBytes = 0, HugeTlbBytes = 0;
  bool IsDevice = false;     ///< Reading it may have effects.
  std::vector<PageRun> Runs; ///< By address. The rest is not mapped in.
};

/// As they were when it was made.
class LiveMemory {
public:
  /// `Thread` is any that has not ended. Throws a Failure.
  explicit LiveMemory(uint32_t Thread);

  /// False unless all of it could be read.
  bool read(uint64_t Address, std::span<char> Into) const;

  uint32_t Thread;
  uint64_t PageBytes;
  InputFile Contents; ///< /proc/PID/mem.
  std::vector<MemoryArea> Areas;
  std::vector<AreaPages> Pages; ///< For each area.
  /// Without pagemap, an area that has any page seems to have all.
  bool KnowsPages = true;

private:
  void readAreas();
  void dropZeroPages(const MemoryArea &Area, std::vector<PageRun> &Runs) const;
};

} // namespace mprof

#endif // MEMPROF_TOOL_TARGET_LIVEMEMORY_H
