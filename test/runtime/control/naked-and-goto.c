// Naked functions, computed `goto` and `asm goto` compile and run unchanged,
// with right stacks.
//
// REQUIRES: x86_64
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#include <stdlib.h>
#define NOINLINE __attribute__((noinline))

struct Boxed {
  long value;
};
struct Trace {
  long a, b;
};
struct Thunked {
  long a, b, c;
};
void *volatile sink;

// EXPECT: type=Thunked in=combine stack=main$ alloc_calls=1 alloc_bytes=24
static long combine(long a, long b) {
  struct Thunked *seen = malloc(sizeof *seen);
  sink = seen;
  return a * 10 + b;
}
__attribute__((naked)) static long swapped(long a, long b,
                                           long (*target)(long, long)) {
  __asm__("xchg %rdi, %rsi; jmp *%rdx");
}

// EXPECT: type=Boxed stack=box<interpret<main$ alloc_calls=3 alloc_bytes=24
NOINLINE static void box(void) {
  struct Boxed *boxed = malloc(sizeof *boxed);
  sink = boxed;
}
NOINLINE static long interpret(const char *code) {
  static void *const labels[] = {&&halt, &&add, &&save};
  long value = 0;
  goto *labels[*code++ - '0'];
add:
  ++value;
  goto *labels[*code++ - '0'];
save:
  box();
  goto *labels[*code++ - '0'];
halt:
  return value;
}

// EXPECT: type=Trace stack=trace_if<main$ alloc_calls=5 alloc_bytes=80
NOINLINE static int trace_if(int enabled) {
  __asm__ goto("test %0, %0; jnz %l1" : : "r"(enabled) : "cc" : tracing);
  return 0;
tracing:;
  struct Trace *trace = malloc(sizeof *trace);
  sink = trace;
  return 1;
}

int main(void) {
  int traced = 0;
  for (int i = 0; i < 10; ++i)
    traced += trace_if(i % 2);
  return traced != 5 || interpret("11212120") != 4 ||
         swapped(1, 2, combine) != 21;
}
