// With `swapcontext`, each allocation has the stack of its own fiber.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#include <stdlib.h>
#include <ucontext.h>
#define NOINLINE __attribute__((noinline))

struct Page {
  long number;
};
struct Line {
  long number, length;
};
struct Tick {
  long a, b, c;
};
void *volatile sink;
static ucontext_t scheduler, fibers[2];
static _Alignas(16) char stacks[2][256 * 1024];
static volatile int turns;

NOINLINE static void yield(int self) {
  swapcontext(&fibers[self], &scheduler);
  ++turns;
}

// EXPECT: type=Page stack=read_page<reader not_in=writer not_in=yield alloc_calls=1000 alloc_bytes=8000
NOINLINE static void read_page(void) {
  yield(0);
  struct Page *page = malloc(sizeof *page);
  sink = page;
}
static void reader(void) {
  for (int i = 0; i < 1000; ++i)
    read_page();
}

// EXPECT: type=Line stack=write_line<format<writer not_in=reader not_in=yield alloc_calls=1000 alloc_bytes=16000
NOINLINE static void write_line(void) {
  yield(1);
  struct Line *line = malloc(sizeof *line);
  sink = line;
}
NOINLINE static void format(void) {
  write_line();
  ++turns;
}
static void writer(void) {
  for (int i = 0; i < 1000; ++i)
    format();
}

// EXPECT: type=Tick stack=tick<run_one<main$ alloc_calls=2002 alloc_bytes=48048
NOINLINE static void tick(void) {
  struct Tick *now = malloc(sizeof *now);
  sink = now;
}
NOINLINE static void run_one(int which) {
  swapcontext(&scheduler, &fibers[which]);
  tick();
  ++turns;
}

int main(void) {
  for (int i = 0; i < 2; ++i) {
    getcontext(&fibers[i]);
    fibers[i].uc_stack =
        (stack_t){.ss_sp = stacks[i], .ss_size = sizeof stacks[i]};
    fibers[i].uc_link = &scheduler;
    makecontext(&fibers[i], i ? writer : reader, 0);
  }
  for (int i = 0; i < 2002; ++i)
    run_one(i % 2);
  return turns != 5002;
}
