// A program's own `operator new` still serves every form that defaults to it,
// and each block counts once.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#include <cstdlib>
#include <new>
#define NOINLINE __attribute__((noinline))

struct Widget {
  long a, b;
};
struct Cell {
  int value;
};
struct Spare {
  long a, b, c;
};
void *volatile sink;
static volatile int news, deletes;

// The array, nothrow and sized forms are not replaced: the standard has them call these two.
NOINLINE void *operator new(std::size_t size) {
  news = news + 1;
  if (void *block = std::malloc(size ? size : 1))
    return block;
  throw std::bad_alloc();
}
NOINLINE void operator delete(void *block) noexcept {
  deletes = deletes + 1;
  std::free(block);
}

// EXPECT: type=Widget stack=single<main$ alloc_calls=100 alloc_bytes=1600 live_calls=0
NOINLINE static void single() {
  Widget *widget = new Widget;
  sink = widget;
  delete widget;
}
// EXPECT: stack=array<main$ alloc_calls=100 alloc_bytes=4000 live_calls=0
NOINLINE static void array() {
  Cell *cells = new Cell[10];
  sink = cells;
  delete[] cells;
}
// EXPECT: stack=quiet<main$ alloc_calls=100 alloc_bytes=2400 live_calls=0
NOINLINE static void quiet() {
  Spare *spare = new (std::nothrow) Spare;
  sink = spare;
  delete spare;
}
// EXPECT: in=main alloc_calls=300 alloc_bytes=8000

int main() {
  for (int i = 0; i < 100; ++i) {
    single();
    array();
    quiet();
  }
  return news != 300 || deletes != 300;
}
