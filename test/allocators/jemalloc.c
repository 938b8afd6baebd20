// jemalloc's own functions count and type their blocks, mixed with the standard
// ones, however it is linked. What it maps for its heap is left out.
//
// RUN: %profile_test -O0 -ljemalloc
// RUN: %profile_test -O2 -ljemalloc -Wl,-z,now
// RUN: %profile_test -O2 -l:libjemalloc.a -lm
// RUN: %profile_test -O2 -l:libjemalloc.a -lm -fno-pic -no-pie
// RUN: %profile_test -O2 -l:libjemalloc.a -lm -flto=thin -fuse-ld=lld
//
// EXPECT: allocator=mmap records=0

#include <jemalloc/jemalloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct Cell {
  long value;
} Cell;
typedef struct Row {
  long cells[6];
} Row;

void *volatile cells[100], *volatile sink;
volatile size_t huge = SIZE_MAX / 2;

int main(void) {
  bool on = true;
  mallctl("background_thread", NULL, NULL, &on, sizeof on);

  // These lie 8 bytes apart.
  for (int i = 0; i < 100; ++i)
    // EXPECT: type=Cell stack=main:@+1$ alloc_calls=100 live_calls=25
    cells[i] = mallocx(sizeof(Cell), 0);
  for (int i = 0; i < 100; i += 4) {
    dallocx(cells[i], 0);
    sdallocx(cells[i + 1], sizeof(Cell), 0);
    free(cells[i + 2]);
  }

  // EXPECT: type=Row stack=main:@+1$ alloc_objects=2 live_calls=0
  sink = malloc(2 * sizeof(Row));
  // EXPECT: type=Row stack=main:@+1$ alloc_objects=9 live_calls=0
  sink = rallocx(sink, 9 * sizeof(Row), MALLOCX_ZERO);
  // There is room for 448 bytes, of which 440 are asked for.
  // EXPECT: stack=main:@+1$ alloc_calls=1 live_bytes=440
  const size_t room = xallocx(sink, 436, 4, 0);
  // EXPECT: in=main:@+1 records=0
  const size_t unchanged = xallocx(sink, 1 << 20, 0, 0);
  // EXPECT: in=main:@+1 records=0
  const void *failed = rallocx(sink, huge, 0);
  return room != 448 || unchanged != 448 || failed;
}
