// Around the limit of 64 nested regions, a task that is swapped in has its own
// labels, and the regions that it interrupted end where they began.
//
// RUN: %profile_test

#include <memprof/memprof.h>

#include <stdlib.h>

void *volatile sink;

int main(void) {
  memprof_region_begin("task");
  const memprof_labels *task = memprof_labels_get();
  memprof_region_end();

  memprof_region_begin("outer");
  for (int depth = 62; depth < 67; ++depth) {
    for (int i = 1; i < depth; ++i)
      memprof_region_begin("r");
    const memprof_labels *interrupted = memprof_labels_swap(task);
    memprof_region_begin("step");
    // EXPECT: stack=main:@+1 label=region:task/step alloc_calls=5
    sink = malloc(sizeof(char) * 3);
    memprof_region_end();
    // EXPECT: type=int label=region:task alloc_calls=5
    sink = malloc(sizeof(int));
    memprof_labels_swap(interrupted);
    for (int i = 1; i < depth; ++i)
      memprof_region_end();
    // EXPECT: type=long label=region:outer alloc_calls=5
    sink = malloc(sizeof(long));
  }
  memprof_region_end();
}
