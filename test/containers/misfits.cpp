// A class may have a row's names and mean something else by them. That costs
// paths, but no block.
//
// RUN: %fresh_folder
// RUN: %cxx -std=c++20 -O1 %s -o prog
// RUN: %memprof run --report /dev/null -- ./prog
// RUN: %expect %s profiles

struct Leaf {
  long value;
};
struct Item {
  long id;
  Leaf *leaf = new Leaf;
};

namespace llvm {
template <class T> struct SmallVector {
  void *BeginX;
  unsigned Size;
};
} // namespace llvm

namespace absl {
template <class T> struct FlatHashSetPolicy {};
template <class Policy> struct raw_hash_set {
  const signed char *ctrl_;
  Item *slots_;
};
} // namespace absl
using Table = absl::raw_hash_set<absl::FlatHashSetPolicy<Item>>;

// HELD: state=lost,indirect calls=0
// HELD: type=Leaf state=reachable calls=18

// HELD: type=Leaf path=tooShort>Item::leaf calls=1
llvm::SmallVector<Item> tooShort = {new Item[3], 1};
// HELD: type=Leaf path=tooLong>Item::leaf calls=3
llvm::SmallVector<Item> tooLong = {new Item[3], ~0U};
// HELD: type=Leaf path=otherType>Item::leaf calls=3
llvm::SmallVector<char *> otherType = {new Item[3], 1};
// HELD: type=Leaf path=inside>Item::leaf calls=3
llvm::SmallVector<Item> inside = {new Item[3] + 2, 1};

signed char control[] = {0, -128, 127};
// HELD: type=Leaf path=oneEmpty>Item::leaf calls=2
Table oneEmpty = {control, new Item[3]};
Table unmapped = {reinterpret_cast<signed char *>(-2), new Item[3]};

int main() {}
