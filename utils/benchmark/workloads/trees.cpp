// Builds and drops binary trees: nothing but allocation and recursion, the
// worst case.
#include <cstdio>
#include <cstdlib>

struct Tree {
  Tree *left, *right;
};

static Tree *build(int depth) {
  if (depth == 0)
    return new Tree{nullptr, nullptr};
  Tree *left = build(depth - 1);
  Tree *right = build(depth - 1);
  return new Tree{left, right};
}

static long drop(Tree *tree) {
  const long nodes = tree->left ? 1 + drop(tree->left) + drop(tree->right) : 1;
  delete tree;
  return nodes;
}

int main(int argc, char **argv) {
  const int rounds = argc > 1 ? std::atoi(argv[1]) : 100;
  long nodes = 0;
  for (int round = 0; round < rounds; ++round)
    nodes += drop(build(16));
  std::printf("%ld\n", nodes);
}
