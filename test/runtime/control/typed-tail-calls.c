// A loop of tail calls that pass a sizeof runs in constant space, and a single
// one keeps its type at any depth.
//
// RUN: split-file --leading-lines %s %t.dir
// RUN: %cc -O2 %t.dir/main.c %t.dir/wrapper.c -o %t
// RUN: ulimit -s 512 && %run %t && %expect %s %t.mprof

//--- wrapper.c
#include <stdlib.h>

void *xmalloc(size_t bytes) { return malloc(bytes); }

//--- main.c
#include <stdlib.h> // NOLINT(readability-duplicate-include)

struct Header {
  long a;
};
struct Body {
  long a, b;
};
void *xmalloc(size_t);
void *volatile sink;
static volatile long steps = 1000000;

void *head(size_t bytes);

__attribute__((noinline)) void *body(size_t bytes) {
  if (steps % 8 == 0)
    free(sink = malloc(bytes));
  return --steps > 0 ? head(sizeof(struct Header)) : sink;
}

__attribute__((noinline)) void *head(size_t bytes) {
  sink = (void *)bytes;
  return --steps > 0 ? body(sizeof(struct Body)) : sink;
}

__attribute__((noinline)) void *leaf(void) {
  return xmalloc(3 * sizeof(struct Body));
}

__attribute__((noinline)) void descend(int depth) {
  sink = leaf();
  if (depth > 1)
    descend(depth - 1);
  sink = NULL;
}

int main(void) {
  // EXPECT: in=main:@+1 alloc_calls=125000
  sink = body(steps);
  // EXPECT: type=Body stack=xmalloc<leaf<descend alloc_objects=6000
  descend(2000);
}
