// Fills Abseil's common containers.
#include "Elements.h"

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>
#include <absl/container/fixed_array.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>
#include <absl/container/node_hash_map.h>
#include <absl/container/node_hash_set.h>
#include <absl/strings/cord.h>

using namespace user;

int main() {
  fillMap<absl::flat_hash_map<long, Element<1, 4>>>();
  fillSet<absl::flat_hash_set<Element<2, 3>>>();
  fillMap<absl::node_hash_map<long, Element<3, 6>>>();
  fillSet<absl::node_hash_set<Element<4, 4>>>();
  fillMap<absl::btree_map<long, Element<5, 4>>>();
  fillSet<absl::btree_set<Element<6, 2>>>();
  fillSequences<absl::InlinedVector<Element<7, 3>, 4>>(Few);
  keep<absl::FixedArray<Element<8, 5>>>(Count);
  auto &Text = keep<absl::Cord>();
  for (int I = 0; I < Count; ++I)
    Text.Append("one line of a log, and its end\n");
}
