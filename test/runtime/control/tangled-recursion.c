// Twelve functions that call each other at random have more orders than can be
// kept. The counts stay exact, and the profile says what it left out.
//
// RUN: %profile_test -O1
// RUN: %memprof export --format json %t.profiles/* | FileCheck %s
// CHECK: recursion took too many different paths

#include <stdlib.h>

struct Leaf {
  long value;
};
void *volatile sink;
static volatile int returns;
static void (*const volatile steps[12])(int);

// EXPECT: type=Leaf stack=leaf stack=main$ alloc_calls=10000 live_calls=0
static void leaf(void) { free(sink = malloc(sizeof(struct Leaf))); }

#define STEP(n)                                                                \
  static void step##n(int depth) {                                             \
    depth ? steps[rand() % 12](depth - 1) : leaf();                            \
    ++returns;                                                                 \
  }
// clang-format off
STEP(0) STEP(1) STEP(2) STEP(3) STEP(4) STEP(5)
STEP(6) STEP(7) STEP(8) STEP(9) STEP(10) STEP(11)
    // clang-format on

    static void (*const volatile steps[12])(int) = {
        step0, step1, step2, step3, step4,  step5,
        step6, step7, step8, step9, step10, step11};

int main(void) {
  for (int i = 0; i < 10000; ++i)
    step0(30);
  return returns != 310000;
}
