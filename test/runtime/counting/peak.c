// A record's peak is what it held when the whole heap peaked, not its own
// maximum; and a block is temporary only if no other came before its free.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2
// RUN: %memprof export --format json %t.profiles/* | FileCheck %s
// CHECK: "totals"
// CHECK-SAME: "peak_bytes":{{ ?}}1300

#include <stdlib.h>

struct Early {
  char bytes[100];
};
struct Steady {
  char bytes[300];
};
struct Late {
  char bytes[200];
};
void *volatile blocks[8], *volatile steady;

int main(void) {
  // 800 bytes, of which 200 stay.
  // EXPECT: type=Early alloc_calls=8 peak_bytes=200 temporary_calls=1
  for (int i = 0; i < 8; ++i)
    blocks[i] = malloc(sizeof(struct Early));
  for (int i = 2; i < 8; ++i)
    free(blocks[i]);
  // EXPECT: type=Steady peak_bytes=300 live_bytes=300
  steady = malloc(sizeof(struct Steady));
  // EXPECT: type=Late alloc_calls=4 peak_bytes=800 live_bytes=0 temporary_calls=1
  for (int i = 2; i < 6; ++i)
    blocks[i] = malloc(sizeof(struct Late));
  for (int i = 2; i < 6; ++i)
    free(blocks[i]);
}
