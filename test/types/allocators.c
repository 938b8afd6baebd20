// Each C function in the table of allocators types its block, by the arguments
// that are its size. The runtime defines every function in the table.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2
// RUN: %profile_test -O2 -fno-builtin
//
// RUN: %plain_cc -E -P '-DALLOCATOR(symbol, roles, entry)=symbol entry' \
// RUN:   -xc %include/memprof/allocators.inc | grep -oE '\w+' | sort > %t.table
// RUN: grep -x pvalloc %t.table
// RUN: llvm-nm --dynamic --defined-only --format=just-symbols %lib/libmemprof_rt.so \
// RUN:   | sort | comm -13 - %t.table | count 0

#include <malloc.h>
#include <stdlib.h>

typedef struct Row {
  long id, price, count;
} Row;

void *volatile sink;
volatile size_t eight = 8;

int main(void) {
  const size_t n = eight;
  // EXPECT: type=Row stack=main:@+1$ alloc_objects=8
  sink = malloc(n * sizeof(Row));
  // EXPECT: type=Row stack=main:@+1$ alloc_objects=8
  sink = calloc(n, sizeof(Row));
  // EXPECT: type=Row stack=main:@+1$ alloc_objects=16
  sink = realloc(sink, 2 * n * sizeof(Row));
  // EXPECT: type=Row stack=main:@+1$ alloc_objects=24
  sink = reallocarray(sink, 3 * n, sizeof(Row));
  // EXPECT: type=Row stack=main:@+1$ alloc_objects=8
  sink = memalign(sizeof(long), n * sizeof(Row));
  // EXPECT: type=Row stack=main:@+1$ alloc_objects=8
  sink = aligned_alloc(sizeof(long), n * sizeof(Row));
  // EXPECT: type=Row stack=main:@+1$ alloc_objects=8
  sink = valloc(n * sizeof(Row));
  // EXPECT: type=Row stack=main:@+1$ alloc_objects=8
  sink = pvalloc(n * sizeof(Row));
  void *block;
  // EXPECT: type=Row stack=main:@+1$ alloc_objects=8
  const int error = posix_memalign(&block, sizeof(void *), n * sizeof(Row));
  sink = block;
  return error;
}
