// mimalloc's functions call each other, and each block counts once.
//
// RUN: %profile_test -O0 -lmimalloc
// RUN: %profile_test -O2 -lmimalloc
// With libc's malloc first, the process has two heaps.
// RUN: %profile_test -O2 -lc -lmimalloc
//
// EXPECT: allocator=mmap records=0

#include <mimalloc.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct Row {
  long cells[6];
} Row;

void *volatile sink;
volatile size_t huge = SIZE_MAX / 2;

int main(void) {
  // EXPECT: type=Row stack=main:@+1$ alloc_objects=3 live_calls=0
  sink = mi_calloc(3, sizeof(Row));
  // EXPECT: type=Row stack=main:@+1$ alloc_objects=50 live_calls=0
  sink = mi_reallocn(sink, 50, sizeof(Row));
  // A failure keeps the block, but for `reallocf`.
  if (mi_expand(sink, 1 << 20) || mi_reallocn(sink, huge, 4) ||
      mi_reallocf(sink, huge))
    return 1;
  // EXPECT: type=Row stack=main:@+1$ alloc_calls=1 live_bytes=48
  sink = mi_malloc_aligned(sizeof(Row), 4096);
  // EXPECT: type=char in=main:@+1 alloc_calls=1 live_bytes=6
  sink = mi_strndup("abcdefgh", 5);
  char path[4096];
  // EXPECT: in=main:@+1 records=0
  sink = mi_realpath("/", path);
  void *out = NULL;
  // EXPECT: type=Row stack=main:@+1$ alloc_calls=1 live_calls=0
  const int error = mi_posix_memalign(&out, 64, sizeof(Row));
  mi_free(out);

  mi_heap_t *doomed = mi_heap_new(), *kept = mi_heap_new();
  for (int i = 0; i < 1000; ++i) {
    // EXPECT: type=Row stack=main:@+1$ alloc_calls=1000 live_calls=500
    sink = mi_heap_malloc(i % 2 ? doomed : kept, sizeof(Row));
    // EXPECT: type=Row stack=main:@+1$ alloc_calls=1000 live_calls=0
    sink = mi_heap_malloc_aligned(doomed, sizeof(Row), 256);
  }
  mi_heap_destroy(doomed);
  // EXPECT: in=main not_in=mi_heap_new alloc_calls=2005
  return error;
}
