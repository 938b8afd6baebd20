// A linter does not know where LLVM is.
#if __has_include(<llvm/ADT/DenseMap.h>)
#include "items.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Config/llvm-config.h>
#include <string>

struct All {
  // HELD: scan=s type=Leaf path=all>All::small>Item::leaf calls=2
  // HELD: scan=s type=Leaf path=all>All::spilled>Item::leaf calls=5
  llvm::SmallVector<Item, 2> small, spilled;
  // CHECK-DAG: llvm::DenseMap<long, Item> bucket
  // HELD: scan=s type=Leaf path=all>All::dense>Item::leaf calls=40
  llvm::DenseMap<long, Item> dense;
  // HELD: scan=s type=Leaf path=all>All::few>Item::leaf calls=1
  // HELD: scan=s type=Leaf path=all>All::many>Item::leaf calls=40
  llvm::SmallDenseMap<long, Item> few, many;
  // CHECK-DAG: llvm::StringMap<Item> entry
  // HELD: scan=s "type=llvm::StringMap<Item> buckets" path=all>All::named calls=1
  // HELD: scan=s type=Leaf path=all>All::named>Item::leaf shared=no calls=40
  llvm::StringMap<Item> named;
  // HELD: scan=s "type=llvm::SmallPtrSet<Item*> buckets" path=all>All::set calls=1
  // HELD: scan=s "type=llvm::SmallPtrSet<Leaf*> buckets" path=all>All::reserved calls=1
  llvm::SmallPtrSet<Item *, 2> set;
  llvm::SmallPtrSet<Leaf *, 2> reserved;
  // HELD: scan=s type=Target path=all>All::popped>Plain::target calls=2
  llvm::SmallVector<Plain, 1> popped = {plain(), plain(), plain()};
  // HELD: scan=s type=Target path=all>All::inlined>Plain::target calls=1
  llvm::SmallVector<Plain, 2> inlined = {plain(), plain()};
} all;

int main() {
  all.small.resize(2);
  all.spilled.resize(5);
  all.few[0].id = 0;
  for (long key = 0; key < 40; ++key) {
    all.dense[key].id = all.many[key].id = key;
    all.set.insert(&all.named[std::to_string(key)]);
  }
#if LLVM_VERSION_MAJOR >= 20
  all.reserved.reserve(100);
#else
  all.reserved.insert(observers, observers + 3);
#endif
  all.popped.pop_back();
  all.inlined.pop_back();
  return memprof_scan("s");
}
#endif
