//===- RangeList.h - Ranges of addresses, in order --------------*- C++ -*-===//
//
// A skip list of ranges that do not overlap. Not thread-safe. Each link changes
// with one store, so the list stays usable if a change is cut short. A scan
// follows the lowest lane, as anchor::Mapping shows.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_TABLES_RANGELIST_H
#define MEMPROF_RUNTIME_TABLES_RANGELIST_H

#include "tables/InternTable.h"

#include <bit>

namespace mprof::rt {

/// All zero is empty.
template <class Value> class RangeList {
public:
  /// Its ends may move inwards.
  struct Range {
    uintptr_t Start, End;
    Value Data;
  };

  /// The first that ends after `Address`, or null.
  Range *firstAfter(uintptr_t Address) {
    Node **Links = First;
    for (size_t Lane = Lanes; Lane-- > 0;)
      Links = lastLinksBefore(Links, Lane, Address);
    return Links[0];
  }

  /// It is not empty. Returns false when memory has run out.
  bool insert(const Range &Added) {
    Node *Fresh =
        Unused ? std::exchange(Unused, Unused->Next[0]) : makeForever<Node>();
    if (!Fresh)
      return false;
    *Fresh = {Added, {}};
    Node **Before[Lanes];
    findLinksBefore(Added.Start, Before);
    // Each lane has a quarter of the ranges of the one below.
    const size_t Height = std::countr_zero(hashOf(++Inserted, 1) | TopLane) / 2;
    for (size_t Lane = 0; Lane <= Height; ++Lane) {
      Fresh->Next[Lane] = Before[Lane][Lane];
      storeRelease(Before[Lane][Lane], Fresh);
    }
    return true;
  }

  void erase(Range &Listed) {
    auto *Gone = static_cast<Node *>(&Listed);
    Node **Before[Lanes];
    findLinksBefore(Gone->Start, Before);
    for (size_t Lane = Lanes; Lane-- > 0;)
      if (Before[Lane][Lane] == Gone)
        storeRelease(Before[Lane][Lane], Gone->Next[Lane]);
    storeRelease(Gone->Next[0], Unused);
    storeRelease(Unused, Gone);
  }

private:
  static constexpr size_t Lanes = 10;
  static constexpr uint64_t TopLane = uint64_t{1} << 2 * (Lanes - 1);

  struct Node : Range {
    Node *Next[Lanes];
  };

  static Node **lastLinksBefore(Node **Links, size_t Lane, uintptr_t Address) {
    while (Links[Lane] && Links[Lane]->End <= Address)
      Links = Links[Lane]->Next;
    return Links;
  }

  void findLinksBefore(uintptr_t Address, Node **(&Before)[Lanes]) {
    Node **Links = First;
    for (size_t Lane = Lanes; Lane-- > 0;)
      Before[Lane] = Links = lastLinksBefore(Links, Lane, Address);
  }

  Node *First[Lanes];
  Node *Unused;
  uint64_t Inserted;
};

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_TABLES_RANGELIST_H
