// A label for each request is kept up to 32,768 sets. Later values are [other],
// earlier ones still work, and the runtime stops growing.
//
// RUN: %profile_test
// RUN: %memprof report %t.profiles 2>&1 | FileCheck %s
// CHECK: too many different labels and regions; later ones are named [other]

#include <memprof/memprof.h>

#include <stdio.h>
#include <stdlib.h>

void *volatile sink;

static void serve(long request, int allocates) {
  char id[32];
  snprintf(id, sizeof id, "%ld", request);
  memprof_label_set("request", id);
  if (allocates)
    sink = malloc(sizeof(long));
}

static uint64_t runtimeBytes(void) {
  memprof_stats stats;
  memprof_read_stats(&stats);
  return stats.profiler_sys;
}

int main(void) {
  // EXPECT: label=request:32768 alloc_calls=1
  // EXPECT: label=request:32769 alloc_calls=0
  // EXPECT: label=request:[other] alloc_calls=33
  for (long request = 1; request <= 32800; ++request)
    serve(request, request > 32700);
  const uint64_t before = runtimeBytes();
  for (long request = 32801; request < 300000; ++request)
    serve(request, 0);
  if (runtimeBytes() != before)
    return 1;

  // EXPECT: label=request:7 alloc_calls=1
  serve(7, 1);
  // EXPECT: label=region:[other] alloc_calls=2
  memprof_label_set("request", NULL);
  memprof_region_begin("late");
  sink = malloc(sizeof(long));
  serve(300000, 1);
  memprof_region_end();
}
