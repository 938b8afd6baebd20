// Two callers are told apart at every depth, also where the shadow stack passes
// from one chunk to the next, and however far out they are.
//
// RUN: %profile_test -O0

#include <stdlib.h>

void *volatile sink;

static void make(int calls) {
  if (calls > 0)
    make(calls - 1);
  else
    free(sink = malloc(sizeof(long)));
}

// EXPECT: type=long stack=make<once<descend<main$ alloc_calls=8800
static void once(int calls) { make(calls); }

// EXPECT: type=long stack=make<twice<descend<main$ alloc_calls=17600
static void twice(int calls) {
  for (int i = 0; i < 2; ++i)
    make(calls);
}

static void descend(int depth) {
  for (int calls = 0; calls < 8; ++calls) {
    once(calls);
    twice(calls);
  }
  if (depth > 1)
    descend(depth - 1);
}

int main(void) { descend(1100); }
