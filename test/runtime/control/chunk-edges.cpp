// Whatever has left the top at the start of a chunk, the next block has its own
// type and line: a callee's return, a signal, or a catch in plain code. So it
// has when the allocator is replaced or wrapped.
//
// RUN: %fresh_folder && %plain_cxx -DPLAIN -c %s -o plain.o
// RUN: %cxx -O2 -DOPERATORS -c %s -o operators.o
// RUN: %cxx -O2 -DWRAPPER -c %s -o wrapper.o
// RUN: for opt in -O0 -O2; do \
// RUN:   for more in '' operators.o 'wrapper.o -Wl,--wrap=malloc'; do \
// RUN:     %cxx $opt %s plain.o $more -o prog; rm -f profiles/*; ./prog; \
// RUN:     %expect %s profiles; \
// RUN:   done; \
// RUN: done

#include <csignal>
#include <cstdlib>

void catchFrom(void (*thrower)());

#if defined(PLAIN)
void catchFrom(void (*thrower)()) {
  try {
    thrower();
  } catch (int) {
  }
}
#elif defined(OPERATORS)
void *operator new(size_t bytes) { return malloc(bytes); }
void operator delete(void *block) noexcept { free(block); }
void operator delete(void *block, size_t) noexcept { free(block); }
#elif defined(WRAPPER)
extern "C" void *__real_malloc(size_t);
extern "C" void *__wrap_malloc(size_t bytes) { return __real_malloc(bytes); }
#else
#define NOINLINE __attribute__((noinline))
template <int N> struct Made {
  long words[N];
};
void *volatile sink;
volatile int steps;

static void nothing() {}
static void (*volatile unknown)() = nothing;
NOINLINE static void takeSlot(int) {
  unknown();
  steps = steps + 1;
}
NOINLINE static void fail() { throw 1; }

NOINLINE static void descend(int depth) {
  takeSlot(0);
  // EXPECT: type=Made<1> stack=descend:@+1<main$ alloc_calls=1100
  sink = new Made<1>;
  raise(SIGUSR1);
  // EXPECT: type=Made<2> stack=descend:@+1<main$ alloc_calls=1100
  sink = malloc(sizeof(Made<2>));
  catchFrom(fail);
  // EXPECT: type=Made<3> stack=descend:@+1<main$ alloc_calls=1100
  sink = new Made<3>;
  if (depth > 1)
    descend(depth - 1);
  // EXPECT: type=Made<4> stack=descend:@+1<main$ alloc_calls=1100
  sink = malloc(sizeof(Made<4>));
}

int main() {
  signal(SIGUSR1, takeSlot);
  descend(1100);
}
#endif
