//===- BlockTables.h - The runtime's tables of live blocks ------*- C++ -*-===//

#ifndef MEMPROF_TOOL_CAPTURE_BLOCKTABLES_H
#define MEMPROF_TOOL_CAPTURE_BLOCKTABLES_H

#include "capture/ProfileCopy.h"

namespace mprof {

/// Reads a copy of RuntimeView::Tables.
class BlockTables {
public:
  /// `Memory` has the runtime's variables, and the tables that it gives back.
  BlockTables(const RuntimeView &Runtime, const MemoryImage &Tables,
              const MemoryImage &Memory, const BucketKeys &Buckets,
              std::span<const RecordKey> Keys);

  /// By address. Each start may be 16 bytes early: see GlibcHeap.h.
  std::vector<HeapBlock> OfGlibc;
  /// By address.
  std::vector<HeapBlock> Others;
  /// Entries whose bucket is not in the profile, or is for another size.
  uint64_t Misfits = 0;

private:
  void addLeaves();
  void addLeaf(const anchor::Leaf &Leaf);
  void addNoted(uint64_t Listing);
  uint64_t largeNotedSize(uint64_t Table, uint64_t Block);
  void add(std::vector<HeapBlock> &To, uint64_t Start, uint64_t Size,
           uint64_t BucketLine);
  template <class Value> Value readEither(uint64_t Address);

  const anchor::Anchor &Anchor;
  const MemoryImage &TableImage;
  ImageReader Tables, Memory;
  ReadingBudget Budget;
  const BucketKeys &Buckets;
  std::span<const RecordKey> Keys;
};

} // namespace mprof

#endif // MEMPROF_TOOL_CAPTURE_BLOCKTABLES_H
