// A dispatcher that is passed again and again is not recursion, and true
// recursion keeps each function that took part.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#include <functional>

struct Event {
  long id;
};
struct Leaf {
  long a, b;
};
void *volatile sink;
static volatile int steps;

__attribute__((noinline)) static void apply(void (*step)()) {
  step();
  steps = 1;
}

// EXPECT: type=Event stack=third<apply<second<apply<first<apply<main$ alloc_calls=1
static void third() { sink = new Event; }
static void second() {
  apply(third);
  steps = 2;
}
static void first() {
  apply(second);
  steps = 3;
}

static void value(int depth);
static void array(int depth) {
  value(depth - 1);
  steps = 4;
}
static void object(int depth) {
  value(depth - 1);
  steps = 5;
}

// EXPECT: type=Leaf in=array in=object stack=value<main$ alloc_calls=1022 records<=20
// EXPECT: type=Leaf in=array not_in=object alloc_calls=1
static void value(int depth) {
  if (depth == 0) {
    sink = new Leaf;
    return;
  }
  array(depth);
  object(depth);
}

// EXPECT: type=int in=inner in=outer stack=main$ alloc_calls=1
static void inner() { sink = new int; }
static void outer() {
  std::function<void()>{inner}();
  steps = 6;
}

int main() {
  apply(first);
  value(10);
  std::function<void()>{outer}();
  return steps != 6;
}
