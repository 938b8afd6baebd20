// A `realloc` is a free and then an allocation: from NULL, in place, moving,
// failing and to size 0.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))

static char *volatile block;
static volatile size_t too_much = PTRDIFF_MAX, nothing = 0;

// EXPECT: stack=start<main$ alloc_calls=1 alloc_bytes=100 free_calls=1 free_bytes=100
NOINLINE static void start(void) { block = realloc(block, 100); }
// EXPECT: stack=same_size<main$ alloc_calls=1 alloc_bytes=100 free_calls=1
NOINLINE static void same_size(void) { block = realloc(block, 100); }
// EXPECT: stack=shrink<main$ alloc_calls=1 alloc_bytes=10 free_bytes=10
NOINLINE static void shrink(void) { block = realloc(block, 10); }
// The old block is gone before the new one counts, so the peak is the last size alone.
// EXPECT: stack=grow<main$ alloc_calls=11 alloc_bytes=2096128 live_calls=0 peak_bytes=1048576
NOINLINE static void grow(size_t size) { block = realloc(block, size); }
// EXPECT: stack=by_count<main$ alloc_calls=1 alloc_bytes=84 free_calls=1
NOINLINE static void by_count(void) { block = reallocarray(block, 7, 12); }
// EXPECT: in=refused alloc_calls=0
NOINLINE static int refused(void) {
  char *volatile bigger = realloc(block, too_much);
  return !bigger;
}
// glibc frees the block and returns NULL.
// EXPECT: in=to_zero alloc_calls=0
NOINLINE static void to_zero(void) { block = realloc(block, nothing); }
// A refused `realloc` leaves its block live.
// EXPECT: stack=keep<main$ alloc_calls=1 free_calls=0 live_bytes=50
NOINLINE static void keep(void) { block = malloc(50); }

int main(void) {
  start();
  strcpy(block, "contents");
  same_size();
  shrink();
  for (size_t size = 1024; size <= 1048576; size *= 2)
    grow(size);
  by_count();
  if (!refused() || strcmp(block, "contents"))
    return 1;
  to_zero();
  if (block)
    return 2;
  free(block);
  keep();
  return !refused();
}
