// A profile grows through its segments and past its first 32 MiB, and a bucket
// in each segment counts its frees. A file that was moved away cannot grow.
//
// RUN: %fresh_folder && %cc %s -o prog
// RUN: ./prog && %expect %s profiles
// RUN: MEMPROF_OUTPUT=first.mprof ./prog first.mprof moved.mprof 2>&1 | FileCheck %s
// RUN: %memprof export --format typed moved.mprof | FileCheck %s --check-prefix=MOVED
// CHECK: cannot grow the profile {{.*}}first.mprof: No such file
// MOVED: long: 8 bytes each, alloc{ 8 calls{{.*}}dealloc{ 8 calls

#include <memprof/memprof.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SEGMENTS = 10 };
void *volatile blocks[SEGMENTS];

int main(int argc, char **argv) {
  if (argc > 2 && rename(argv[1], argv[2]))
    return 1;
  // No two such names fit one segment.
  static char name[(2 << 20) + 1];
  for (int i = 0; i < SEGMENTS; ++i) {
    memset(name, 'a' + i, sizeof name - 1);
    memprof_count(name, 1);
    // Each has a size class, and so a bucket, of its own.
    // EXPECT: type=long alloc_calls=10 alloc_objects=55 free_objects=55
    blocks[i] = malloc((i + 1) * sizeof(long));
  }
  for (int i = 0; i < SEGMENTS; ++i)
    free(blocks[i]);
}
