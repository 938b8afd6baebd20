//===- BucketCache.h - Where a thread last counted such a block -*- C++ -*-===//
//
// Direct-mapped, by the place of an allocation and its size. Small sizes have
// an entry each. Larger ones share their size class's, or strings of every
// length would push all else out.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_COUNTING_BUCKETCACHE_H
#define MEMPROF_RUNTIME_COUNTING_BUCKETCACHE_H

#include "counting/BlockTable.h"
#include "stack/ShadowStack.h"

#include "memprof/profile_format.h"

namespace mprof::rt {

struct alignas(64) CachedBucket {
  static constexpr size_t MaxSize = UINT16_MAX;

  Slot Site;
  Slot Inner[InnerSlots];
  ContextId Context; ///< Of the slots below `Inner`. Zero matches nothing.
  uint32_t Mode;
  uint16_t Size;
  uint16_t Step; ///< As in BlockType.
  BlockEntry Entry;
  format::Bucket *Counts;

  /// The arguments must be those that led to this entry.
  MEMPROF_INLINE bool isFor(Slot AtSite, const Slot *AtInner, Slot AtContext,
                            uint32_t InMode, size_t Wanted) const {
    if (Site != AtSite) [[unlikely]]
      return false;
    if (Context != AtContext) [[unlikely]]
      return false;
    for (size_t I = 0; I < InnerSlots; ++I)
      if (Inner[I] != AtInner[I]) [[unlikely]]
        return false;
    if (Mode != InMode) [[unlikely]]
      return false;
    if (Wanted == Size) [[likely]]
      return true;
    return Wanted > Size && Wanted <= MaxSize && Step &&
           static_cast<uint32_t>(Wanted - Size) % Step == 0;
  }
};

/// All zero is empty.
class BucketCache {
public:
  /// At one place, no two small sizes or size classes get the same entry.
  MEMPROF_INLINE CachedBucket &entryFor(Slot Site, const Slot *Inner,
                                        Slot Context, size_t Size) {
    Slot Place = Site;
    for (size_t I = 0; I < InnerSlots; ++I)
      Place = Place * 3 + Inner[I];
    size_t Key = Size;
    if (Size >= BlockEntry::SmallSizes) [[unlikely]]
      Key = BlockEntry::SmallSizes + format::sizeClassOf(Size);
    // Ids step by 2, and are scrambled already.
    return Entries[(Place + Context + Key * 2 * SizeStride) / 2 % EntryCount];
  }

  /// Any thread may call this.
  void forgetSitesIn(uintptr_t Start, uintptr_t End) {
    for (CachedBucket &Cached : Entries) {
      bool IsGoing = Cached.Site - Start < End - Start;
      for (const Slot S : Cached.Inner)
        IsGoing |= isSiteIn(S, Start, End);
      if (IsGoing)
        storeRelaxed(Cached.Context, 0);
    }
  }

private:
  static constexpr size_t EntryCount = 2048;
  /// Odd, so that sizes get different entries; and large enough that one site's
  /// sizes do not fall on those of the site next to it.
  static constexpr size_t SizeStride = 37;
  static_assert(BlockEntry::SmallSizes + format::SizeClassCount <= EntryCount);

  CachedBucket Entries[EntryCount];
};

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_COUNTING_BUCKETCACHE_H
