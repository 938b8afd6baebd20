// Pauses, the rate, snapshots, counters and the typed report, from inside.
//
// RUN: %cc -O2 %s -o %t && %run %t %t.snapshot > %t.out
// RUN: FileCheck %s < %t.out
// RUN: %memprof export --format typed %t.snapshot | diff - %t.out
// RUN: %expect %s %t.mprof
// RUN: %memprof export --format json %t.mprof | grep "paused recording"

#include <memprof/memprof.h>
#include <stdlib.h>

struct Before {
  long a;
};
struct Paused {
  long a;
};
struct Sampled {
  char bytes[1 << 20];
};
struct After {
  long a;
};
void *volatile sink, *volatile kept;

int main(int argc, char **argv) {
  // EXPECT: type=Before alloc_calls=1 free_calls=1
  kept = malloc(sizeof(struct Before));
  memprof_count("cache miss", 2);
  memprof_count("cache miss", 3);
  // CHECK: Before: 8 bytes each, {{.*}} remain{ 1 calls
  // CHECK: [counters]
  // CHECK-NEXT: cache miss: 5
  if (memprof_write_report(1) || memprof_write_snapshot(argv[argc - 1]))
    return 1;

  memprof_pause();
  memprof_pause();
  free(kept);
  memprof_resume();
  // EXPECT: type=Paused alloc_calls=0
  kept = malloc(sizeof(struct Paused));
  memprof_resume();
  free(kept);

  if (memprof_set_sample_bytes(4096) != 1)
    return 2;
  // EXPECT: type=Sampled alloc_calls=1 free_calls=1
  kept = malloc(sizeof(struct Sampled));
  if (memprof_set_sample_bytes(1) != 4096)
    return 3;
  free(kept);
  // EXPECT: type=After alloc_calls=1 live_bytes=8
  sink = malloc(sizeof(struct After));
}
