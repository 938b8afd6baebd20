// Each size is counted to the byte, on both sides of every limit in the block
// table, with all its neighbours live.
//
// RUN: %profile_test -O2
// RUN: %profile_test -O2 -ljemalloc

#include <stdlib.h>

enum { SIZES = 3000 };
void *volatile blocks[SIZES];

int main(void) {
  for (int round = 0; round < 100; ++round) {
    // 100 * (0 + 1 + ... + 2999)
    // EXPECT: in=main alloc_calls=300000 alloc_bytes=449850000 live_bytes=0 live_calls=0 peak_bytes=4498500 records<=60
    for (int size = 0; size < SIZES; ++size)
      blocks[size] = malloc(size);
    for (int size = 0; size < SIZES; ++size)
      free(blocks[size * 7 % SIZES]);
  }
}
