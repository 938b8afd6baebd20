// A function that is reached through a pointer and jumps on with another size
// never lends its caller's type to the block, however deep the stack is. One
// that passes the size on as it is does, and loops of either run in fixed space.
//
// RUN: %cc -O2 %s -o %t
// RUN: ulimit -s 512 && %run %t && %expect %s %t.mprof

#include <stdlib.h>
#define NOINLINE __attribute__((noinline))

struct Row {
  long key, value;
};
struct Cell {
  long key, value;
};
void *volatile sink;
static volatile size_t rows = 64, otherBytes = 48, rounds;
typedef void *Allocate(size_t);

NOINLINE static void *take(size_t bytes) { return sink = malloc(bytes); }
static Allocate *volatile next = take;

NOINLINE static void *same(size_t bytes) { return next(bytes); }
NOINLINE static void *eighth(size_t bytes) { return next(bytes / 8); }
NOINLINE static void *unrelated(size_t bytes) { return next(otherBytes); }
NOINLINE static void *forced(size_t bytes) {
  __attribute__((musttail)) return next(bytes / 2);
}
NOINLINE static void *cells(size_t bytes) {
  return next(bytes * sizeof(struct Cell));
}
static Allocate *volatile again;
NOINLINE static void *looping(size_t bytes) {
  return --rounds ? again(bytes ^ 16) : next(bytes);
}
static Allocate *volatile changing[] = {eighth, unrelated, forced, cells},
                          *volatile passing = same;

// EXPECT: in=change alloc_calls=4400
// EXPECT: in=change type=Row alloc_calls=0
// EXPECT: in=change type=Cell alloc_calls=1100
NOINLINE static void change(void) {
  for (int i = 0; i < 4; ++i)
    free(changing[i](rows * sizeof(struct Row)));
}

// EXPECT: in=pass type=Row alloc_calls=1100
NOINLINE static void pass(void) { free(passing(rows * sizeof(struct Row))); }

typedef void Fill(void **, size_t);
NOINLINE static void fill(void **out, size_t bytes) { *out = malloc(bytes); }
static Fill *volatile nextFill = fill;
static void *spare;

NOINLINE static void fillTwo(void **out, size_t bytes) {
  *out = malloc(bytes);
  nextFill(&spare, otherBytes);
}
NOINLINE static void fillTwoForced(void **out, size_t bytes) {
  *out = malloc(bytes);
  __attribute__((musttail)) return nextFill(&spare, otherBytes);
}
static Fill *volatile filling[] = {fillTwo, fillTwoForced};

// EXPECT: in=byOutParameter alloc_calls=4400
// EXPECT: in=byOutParameter type=Row alloc_calls=2200 alloc_objects=140800
NOINLINE static void byOutParameter(void) {
  for (int i = 0; i < 2; ++i) {
    struct Row *table;
    filling[i]((void **)&table, rows * sizeof *table);
    sink = table;
  }
}

NOINLINE static void descend(int depth) {
  byOutParameter();
  change();
  pass();
  if (depth > 1)
    descend(depth - 1);
  sink = NULL;
}

int main(void) {
  descend(1100);
  again = looping;
  rounds = 1000000;
  // EXPECT: in=main:@+2 alloc_calls=1
  // EXPECT: in=main:@+1 type=Row alloc_calls=0
  sink = again(rows * sizeof(struct Row));
}
