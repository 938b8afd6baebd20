// Blocks made before `main` and blocks made or freed after it are all counted.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

// EXPECT: profiles=1 finished=1
#include <cstdlib>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))

struct Earliest {
  long a;
};
struct Table {
  long rows[4];
};
struct Lazy {
  long a, b;
};
struct Epitaph {
  long a, b, c;
};
void *volatile sink;
static Earliest *volatile earliest;
static Lazy *volatile lazy;
static volatile int steps;

// EXPECT: type=Earliest in=first not_in=main alloc_calls=1 alloc_bytes=8 live_calls=0
__attribute__((constructor(101))) static void first() {
  earliest = new Earliest;
}

// EXPECT: type=Table stack=makeTable<Registry not_in=main alloc_calls=1 alloc_bytes=32 live_calls=0
NOINLINE static Table *makeTable() {
  Table *table = new Table;
  sink = table;
  return table;
}
static struct Registry {
  Table *table;
  Registry() : table(makeTable()) {}
  ~Registry() {
    delete table;
    steps = steps + 1;
  }
} registry;

// EXPECT: type=Lazy stack=setUp<main$ alloc_calls=1 alloc_bytes=16 live_calls=0
static void tearDown() {
  delete lazy;
  steps = steps + 1;
}
NOINLINE static int setUp() {
  lazy = new Lazy;
  return std::atexit(tearDown);
}

// EXPECT: type=Epitaph in=last not_in=main alloc_calls=1 live_bytes=24
__attribute__((destructor(101))) static void last() {
  delete earliest;
  sink = new Epitaph;
  if (steps != 2)
    _exit(2);
}

int main() { return setUp() || !earliest; }
