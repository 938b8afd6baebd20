// Recursion 100,000 deep is counted exactly in few records, and stacks are
// right again after it.
//
// DEFINE: %{opt} = -O0
// DEFINE: %{check} = %fresh_folder \
// DEFINE:   && %cc %{opt} %s -o prog \
// DEFINE:   && (ulimit -s 65536 && ./prog) \
// DEFINE:   && %expect %s profiles
// RUN: %{check}
// REDEFINE: %{opt} = -O2
// RUN: %{check}

#include <stdlib.h>
#define NOINLINE __attribute__((noinline))

struct Link {
  struct Link *next;
  long depth;
};
struct Report {
  long sum;
};
void *volatile sink;

// EXPECT: type=Link in=descend alloc_calls=100000 alloc_bytes=1600000 live_calls=0 records<=1000
NOINLINE static struct Link *descend(long depth) {
  if (!depth)
    return NULL;
  struct Link *link = malloc(sizeof *link);
  link->next = descend(depth - 1);
  link->depth = depth;
  sink = link;
  return link;
}

// EXPECT: type=Report stack=report<main$ alloc_calls=1 alloc_bytes=8
NOINLINE static void report(void) {
  struct Report *summary = malloc(sizeof *summary);
  sink = summary;
}

int main(void) {
  long sum = 0;
  for (struct Link *link = descend(100000), *next; link; link = next) {
    next = link->next;
    sum += link->depth;
    free(link);
  }
  report();
  return sum != 5000050000;
}
