// Estimates from samples are near the truth for small, mixed and large blocks.
// Each bound is over six standard deviations away.
//
// RUN: export MEMPROF_SAMPLE=4k && %profile_test -O2
// RUN: %memprof export --format json %t.profiles/* | FileCheck %s
// CHECK: "sample_bytes":{{ ?}}4096

// RUN: %run MEMPROF_SAMPLE=0 %t
// RUN: %memprof export --format json %t.mprof | FileCheck %s --check-prefix=OFF
// OFF: "alloc_calls":{{ ?}}0,

#include <stdlib.h>

struct Small {
  long key, value;
};
struct Large {
  char bytes[1 << 20];
};
void *volatile sink;

int main(void) {
  // EXPECT: type=Small alloc_calls>=1860000 alloc_calls<=2140000 live_calls=0
  // EXPECT: type=Small temporary_calls>=1860000
  for (int i = 0; i < 2000000; ++i)
    free(sink = malloc(sizeof(struct Small)));
  // 100,100,000 bytes.
  // EXPECT: type=char live_bytes>=96000000 live_bytes<=104000000 alloc_calls>=92000 alloc_calls<=108000
  for (int i = 0; i < 100000; ++i)
    sink = (char *)malloc(2 * (i % 1000) + 2);
  // EXPECT: type=Large alloc_calls=10 alloc_bytes=10485760 live_bytes=0
  for (int i = 0; i < 10; ++i)
    free(sink = malloc(sizeof(struct Large)));
}
