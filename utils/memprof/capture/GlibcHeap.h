//===- GlibcHeap.h - What a scan knows of glibc's malloc --------*- C++ -*-===//
//
// Chunks lie end to end. A block may use the first word of the next chunk:
//
//   | previous size | size, flags | block ...      | previous size | size ...
//   ^ chunk                       ^ chunk + 16     ^ chunk + size
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_CAPTURE_GLIBCHEAP_H
#define MEMPROF_TOOL_CAPTURE_GLIBCHEAP_H

#include "capture/ImageReader.h"
#include "capture/ModuleLayouts.h"

#include "memprof/scan_anchor.h"

namespace mprof {

/// The heap below the program's break, or one heap of a thread's arena.
struct GlibcRegion : AddressRange {
  AddressRange Chunks;
  bool IsBelowBreak = false;
};

/// By address, and disjoint.
std::vector<GlibcRegion>
findGlibcRegions(const Target &From, const anchor::Anchor &Anchor,
                 std::span<const ModuleLayout> Modules);

/// What lies around the recorded blocks.
struct GlibcFindings {
  std::vector<AddressRange> MappedChunks;
  /// In use, but not recorded. Only looked for in a forked child.
  std::vector<AddressRange> Inherited;
  /// In a region, but no chunks: the program may have moved the break itself.
  std::vector<AddressRange> Unexplained;
  uint64_t UnsoundBlocks = 0; ///< Their headers do not tell where they start.
};

/// The block table gives each start rounded down to 32 bytes. This corrects
/// `Blocks`, which are all of glibc's, by address.
GlibcFindings placeGlibcBlocks(std::span<HeapBlock> Blocks,
                               std::span<const GlibcRegion> Regions,
                               const MemoryImage &Memory, uint64_t PageBytes,
                               bool IsForked);

/// The bytes of the mapping whose first two words are these, if it looks like a
/// chunk's own. Otherwise zero.
uint64_t mappedChunkBytes(uint64_t First, uint64_t Second, uint64_t PageBytes);

/// The part of libc's data that points to chunks, or an empty range. Such a
/// pointer may also point into the block before the chunk.
AddressRange findMainArena(const ModuleLayout &Libc, const MemoryImage &Memory);

} // namespace mprof

#endif // MEMPROF_TOOL_CAPTURE_GLIBCHEAP_H
