// Resolvers, and what they call, run while the loader is still relocating; they
// and their targets work.
//
// REQUIRES: x86_64
// RUN: %profile_test -O0
// RUN: %profile_test -O2
// RUN: %profile_test -O2 -Xlinker -znow

#include <stdlib.h>
#define NOINLINE __attribute__((noinline))

struct Buffer {
  long a, b;
};
struct Vector {
  float lanes[8];
};
void *volatile sink;

// EXPECT: type=Buffer stack=make_buffer<fill_fast in=main alloc_calls=10 alloc_bytes=160
NOINLINE static void make_buffer(void) {
  struct Buffer *buffer = malloc(sizeof *buffer);
  sink = buffer;
}
static int fill_fast(void) {
  make_buffer();
  return 1;
}
static int fill_slow(void) { return 0; }

// An ordinary function that `main` calls too.
NOINLINE int has_sse2(void) {
  __builtin_cpu_init();
  return __builtin_cpu_supports("sse2") != 0;
}
static int (*choose_fill(void))(void) {
  return has_sse2() ? fill_fast : fill_slow;
}
int fill(void) __attribute__((ifunc("choose_fill")));

// Every clone goes by the function's name in the source.
// EXPECT: type=Vector stack=scale<main$ alloc_calls=10 alloc_bytes=320
__attribute__((target_clones("avx2", "sse4.2", "default"))) int
scale(int factor) {
  struct Vector *vector = malloc(sizeof *vector);
  sink = vector;
  return factor * 2;
}

int main(void) {
  int sum = 0;
  for (int i = 0; i < 10; ++i)
    sum += fill() + scale(i);
  return sum != 100 || !has_sse2();
}
