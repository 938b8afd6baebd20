//===- Pools.h - The pools of one section of a pools file -------*- C++ -*-===//
//
// A server makes and destroys pools all the time, on every thread. So a pool is
// found by its address in a table that needs no lock, and has a lock of its
// own. These run inside a BusyScope.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_RECORDER_POOLS_H
#define MEMPROF_RUNTIME_RECORDER_POOLS_H

#include "recorder/NotedBlocks.h"
#include "tables/IndexTable.h"

namespace mprof::rt {

class Section;

struct Pool {
  FreeCell WhileUnused = {};
  uint32_t Number = 0;
  const Section *Of = nullptr;
  const void *Address = nullptr;
  /// A parent's lock guards its children's links.
  Pool *Parent = nullptr, *FirstChild = nullptr;
  Pool *Previous = nullptr, *Next = nullptr;
  NotedBlocks Blocks;
};

MEMPROF_LOCAL inline constinit IndexTable<Pool> PoolsByNumber;

class Section {
public:
  /// Null when memory has run out.
  static Section *named(const char *Name);

  abi::PoolId id() const { return Id; }

  /// A null address stands for a pool too.
  Pool *find(const void *Address) const;
  MEMPROF_INLINE Pool *findQuickly(const void *Address) const {
    const BlockEntry *Entry = Pools.findQuickly(Address);
    return Entry ? PoolsByNumber.find(Entry->number()) : nullptr;
  }
  Pool *findOrAdd(ThreadState &T, const void *Address);

  /// For a section whose blocks may be freed without naming their pool.
  void noteOwner(const void *Block, const Pool &Owner);
  Pool *ownerOf(const void *Block) const;

  static void adopt(ThreadState &T, Pool &Parent, Pool &Child);

  /// Both destroy the pool's children.
  void reset(ThreadState &T, Pool &Emptied);
  void destroy(ThreadState &T, Pool &Gone);

  /// For the first block under `[heap]`.
  void checkForDoubleCount(const void *Block);
  bool hasSeenBlock() const { return loadRelaxed(HasSeenBlock); }

  void warnOfUnseenFree(const char *Name);

  uint64_t hash() const { return Id; }
  bool operator==(const Section &Other) const { return Id == Other.Id; }

private:
  Pool *livePoolAt(const BlockEntry *Entry) const;

  abi::PoolId Id = abi::NoPool;
  bool IsReady = false, HasWarned = false, HasSeenBlock = false;
  Arena *In = nullptr; ///< Null for the heap.
  /// Their entries hold a pool's number.
  BlockTable Pools;
  /// Most pages have one pool's blocks. Only another's need an entry each.
  BlockTable OwnersOfPages, OwnersOfBlocks;
};

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_RECORDER_POOLS_H
