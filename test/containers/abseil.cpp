// REQUIRES: abseil
// RUN: %fresh_folder
// RUN: %cxx -std=c++17 -w %s $(pkg-config --libs absl_flat_hash_map absl_cord) -o prog
// RUN: %memprof run --report /dev/null -- ./prog
// RUN: %expect %s profiles

#include "Inputs/items.h"

#include <absl/container/btree_map.h>
#include <absl/container/fixed_array.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <absl/container/node_hash_map.h>
#include <absl/strings/cord.h>

// EXPECT: type_like=*AlignedType* alloc_calls=0
// HELD: scan=s type_like=*Item* shared=yes calls=0
// HELD: scan=s type=Leaf shared=yes calls=0
// HELD: scan=s state=lost calls=0
struct All {
  // HELD: scan=s "type=absl::flat_hash_map<long, Item> slots" path=all>All::flat calls=1
  // HELD: scan=s type=Leaf path=all>All::flat>Item::leaf calls=50
  absl::flat_hash_map<long, Item> flat;
  // HELD: scan=s "type=absl::node_hash_map<long, Item> buckets" path=all>All::nodes calls=1
  // HELD: scan=s type=Leaf path=all>All::nodes>Item::leaf calls=50
  absl::node_hash_map<long, Item> nodes;
  // HELD: scan=s type_like=*btree_node<*Item* path=all>All::tree calls>=20
  // HELD: scan=s type=Leaf path=all>All::tree>Item::leaf calls=400
  absl::btree_map<long, Item> tree;
  // HELD: scan=s type=Leaf path=all>All::small>Item::leaf calls=2
  // HELD: scan=s type=Leaf path=all>All::spilled>Item::leaf calls=5
  using Inlined = absl::InlinedVector<Item, 2>;
  Inlined small = Inlined(2), spilled = Inlined(5);
  // HELD: scan=s type=Leaf path=all>All::fixed>Item::leaf calls=3
  absl::FixedArray<Item, 0> fixed = absl::FixedArray<Item, 0>(3);
  // HELD: scan=s "type=absl::Cord data" path=all>All::text bytes>=3000
  absl::Cord text;
  // HELD: scan=s type=Target path=all>All::erased>Plain::target calls=1
  absl::flat_hash_map<long, Plain> erased;
  // HELD: scan=s type=Target path=all>All::popped>Plain::target calls=2
  absl::InlinedVector<Plain, 1> popped;
} all;

int main() {
  for (long key = 0; key < 50; ++key)
    all.flat[key].id = all.nodes[key].id = key;
  for (long key = 0; key < 400; ++key)
    all.tree[key * 7 % 400].id = key;
  all.text.Append(std::string(3000, 'x').c_str());
  for (long key = 0; key < 2; ++key)
    all.erased[key] = plain();
  all.erased.erase(0);
  all.popped = {plain(), plain(), plain()};
  all.popped.pop_back();
  return memprof_scan("s");
}
