// A tree builder has a different call path for every node; its records stay few
// and their totals exact.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#define NOINLINE __attribute__((noinline))
struct Branch {
  void *left, *right;
};
struct Leaf {
  long value;
};
void *volatile sink;

// EXPECT: type=Leaf stack=makeLeaf<grow stack=plant<main$ alloc_calls=131072 alloc_bytes=1048576 records<=1000
NOINLINE static Leaf *makeLeaf() { return new Leaf{1}; }

// EXPECT: type=Branch in=grow stack=plant<main$ alloc_calls=131071 alloc_bytes=2097136 records<=1000
NOINLINE static void grow(void **place, int depth) {
  if (depth == 0) {
    *place = makeLeaf();
    return;
  }
  Branch *branch = new Branch;
  grow(&branch->left, depth - 1);
  grow(&branch->right, depth - 1);
  *place = branch;
}

static long fell(void *tree, int depth) {
  long leaves;
  if (depth == 0) {
    leaves = static_cast<Leaf *>(tree)->value;
    delete static_cast<Leaf *>(tree);
  } else {
    Branch *branch = static_cast<Branch *>(tree);
    leaves = fell(branch->left, depth - 1) + fell(branch->right, depth - 1);
    delete branch;
  }
  return leaves;
}

// EXPECT: in=plant alloc_calls=262143 peak_bytes=3145712 live_calls=0
NOINLINE static void plant() {
  void *root;
  grow(&root, 17);
  sink = root;
}

int main() {
  plant();
  return fell(sink, 17) != 131072;
}
