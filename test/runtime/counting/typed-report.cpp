// With one flag and the library, and no -g, the runtime prints the typed report
// itself; the tool prints the same from the profile.
//
// REQUIRES: llvm-22
// RUN: %plain_cxx -O2 -fpass-plugin=%plugin %s -L%lib -lmemprof_rt -Wl,-rpath,%lib -o %t
// RUN: %run MEMPROF_REPORT=stderr %t 2> %t.stderr
// RUN: FileCheck %s --strict-whitespace --match-full-lines < %t.stderr
// RUN: %memprof export --format typed %t.mprof | diff - %t.stderr
// RUN: %run MEMPROF_REPORT=%t.txt %t && diff %t.txt %t.stderr
// RUN: %run MEMPROF_REPORT=/dev/stdout %t | diff - %t.stderr
// RUN: %run MEMPROF_REPORT=stderr MEMPROF_SAMPLE=4k %t 2> %t.stderr
// RUN: %memprof export --format typed %t.mprof | diff - %t.stderr

// CHECK:--- MEMORY PROFILE REPORT [malloc]: heap ---
// CHECK:  Tree: 16 bytes each, alloc{ 131071 calls, 131071 objects, total 2.000 MiB }, dealloc{ 131071 calls, 131071 objects, total 2.000 MiB }, remain{ 0 calls, 0 objects, total 0.000 bytes }

struct Tree {
  Tree *left, *right;
};

static Tree *build(int depth) {
  return depth ? new Tree{build(depth - 1), build(depth - 1)} : new Tree{};
}

static long drop(Tree *tree) {
  const long nodes = tree->left ? 1 + drop(tree->left) + drop(tree->right) : 1;
  delete tree;
  return nodes;
}

int main() { return drop(build(16)) != 131071; }
