//===- Capture.h - All that a scan needs of a process -----------*- C++ -*-===//

#ifndef MEMPROF_TOOL_CAPTURE_CAPTURE_H
#define MEMPROF_TOOL_CAPTURE_CAPTURE_H

#include "model/Profile.h"
#include "target/Target.h"

namespace mprof {

struct HeapBlock {
  uint64_t Start;
  uint64_t Size : 40; ///< As requested.
  uint64_t Key : 24;  ///< In Capture::Keys.

  uint64_t end() const { return Start + Size; }
};

/// An executable or a library.
struct LoadedModule {
  std::string Name; ///< The file's, without its folder.
  std::string Path; ///< What to open. It may be gone, or another file by now.
  std::string BuildId; ///< The bytes, as loaded. Empty if it has none.
  uint64_t Bias = 0;   ///< Added to the file's addresses.
};

enum class RootKind : uint8_t {
  Stack,       ///< The live part of a thread's.
  ModuleData,  ///< A module's writable data.
  ThreadLocal, ///< One thread's copy of a module's PT_TLS, from its start.
  ModuleOwned, ///< What a module keeps elsewhere, as libc does for a thread.
  Mapping,
  Inherited,
};

/// Memory whose words keep blocks alive. Heap blocks inside it are left out of
/// it, but for a Stack or a ThreadLocal, which makes its block reachable.
struct RootRange : AddressRange {
  RootKind Kind = RootKind::Mapping;
  uint32_t Module = 0; ///< In Capture::Modules, for the kinds that have one.
};

/// Resident pages that were held for one purpose. The allocator's count as
/// MemoryPart::Free here, until the blocks on them are known.
struct ResidentRun : AddressRange {
  MemoryPart Part = MemoryPart::Other;
};

struct Capture {
  /// The process's profile at that instant.
  Profile Snapshot;
  std::vector<RecordKey> Keys;
  /// The live blocks of the heap, by address and disjoint: a pool's block that
  /// lies inside another is left out, with a warning. Empty if sampled.
  std::vector<HeapBlock> Blocks;
  /// Covers the blocks and the roots.
  std::unique_ptr<MemoryImage> Memory;

  std::vector<LoadedModule> Modules;
  std::vector<RootRange> Roots; ///< By address, and disjoint.
  /// The words in all threads' registers.
  std::vector<uint64_t> Registers;

  uint64_t PageBytes = 4096;
  std::optional<uint64_t> Rss;       ///< A core has none, and no runs.
  std::vector<ResidentRun> Resident; ///< By address, and disjoint.

  /// Why a block that nothing points to may not be lost, each with a cure.
  std::vector<std::string> Doubts;
  /// What else the scan should say. These leave its verdict alone.
  std::vector<std::string> Warnings;
};

/// Takes what a scan needs, and lets the process go on as early as it can.
/// `ProfilePath` replaces the one that the process knows, unless it is empty.
/// Throws a Failure that names the cause and a cure.
Capture captureProcess(std::unique_ptr<Target> From,
                       const std::string &ProfilePath = "");

} // namespace mprof

#endif // MEMPROF_TOOL_CAPTURE_CAPTURE_H
