// There is one frame for each call in the source: none for thunks or for the
// variants of a destructor, and two calls of one function stay two.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2
// RUN: %profile_test -O2 -g
// RUN: %profile_test -Os -fno-pic -no-pie

#include <memprof/memprof.h>

struct Note {
  long id;
};
struct Farewell {
  long id, time;
};
struct Hidden {
  long a, b, c;
};
void *volatile sink;
static volatile int choice = 1;

struct First {
  virtual ~First() = default;
};
struct Second {
  virtual ~Second() = default;
  virtual void act() = 0;
};
struct Both : First, Second {
  // EXPECT: type=Farewell stack=~Both<main$ alloc_calls=1
  ~Both() override { sink = new Farewell; }
  // EXPECT: type=Note stack=act<main$ alloc_calls=1
  void act() override { sink = new Note; }
};

__attribute__((noinline)) static void make(int length) {
  sink = new char[length];
}

// EXPECT: stack=left_alone<main$ alloc_calls=1 alloc_bytes=24
MEMPROF_NO_INSTRUMENT __attribute__((noinline)) static void left_alone() {
  sink = new Hidden;
}

int main() {
  Second *volatile both = new Both;
  both->act();
  delete both;
  // EXPECT: stack=make<main:@+2$ alloc_bytes=5
  if (choice)
    make(5);
  else
    make(7);
  left_alone();
}
