// MemStats read in process move by exactly what the program did, and reading
// them allocates nothing.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#include <memprof/memprof.h>
#include <stdlib.h>

void *volatile blocks[3];

int main(void) {
  memprof_stats before, after;
  memprof_read_stats(&before);
  for (int i = 0; i < 3; ++i)
    blocks[i] = malloc(1000);
  free(blocks[0]);
  memprof_read_stats(&after);
  // EXPECT: in=main alloc_calls=3 live_bytes=2000
  const int counted = after.mallocs - before.mallocs == 3 &&
                      after.frees - before.frees == 1 &&
                      after.total_alloc - before.total_alloc == 3000 &&
                      after.heap_alloc - before.heap_alloc == 2000;
  const int consistent = after.heap_inuse >= after.heap_alloc &&
                         after.heap_sys == after.heap_inuse + after.heap_idle &&
                         after.sys == after.heap_sys + after.profiler_sys;
  return counted && consistent ? 0 : 1;
}
