// A signal handler may run instrumented code at any instruction, also inside
// `malloc`, and disturbs no stack.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#define NOINLINE __attribute__((noinline))

struct Left {
  long a, b;
};
struct Right {
  long a, b, c;
};
void *volatile sink;
static volatile sig_atomic_t ticks, depth;

// The handler does not allocate, but the compiler cannot know that.
static void count_tick(void) { ++ticks; }
static void (*volatile listener)(void) = count_tick;
NOINLINE static void notify(void) {
  ++depth;
  listener();
  --depth;
}
static void on_alarm(int number) {
  (void)number;
  ++depth;
  notify();
  --depth;
}

// EXPECT: type=Left stack=make_left<batch<main$ alloc_calls=300000 alloc_bytes=4800000 temporary_calls=300000
NOINLINE static void *make_left(void) {
  struct Left *left = malloc(sizeof *left);
  sink = left;
  return left;
}
// EXPECT: type=Right stack=make_right<batch<main$ alloc_calls=300000 alloc_bytes=7200000 live_calls=0
NOINLINE static void *make_right(void) {
  struct Right *right = malloc(sizeof *right);
  sink = right;
  return right;
}
// EXPECT: in=on_alarm alloc_calls=0

NOINLINE static void batch(void) {
  for (int i = 0; i < 100; ++i) {
    free(make_left());
    free(make_right());
  }
}

int main(void) {
  struct itimerval often = {{0, 100}, {0, 100}}, never = {{0, 0}, {0, 0}};
  // No SA_RESTART: system calls that the timer interrupts fail with EINTR.
  if (sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL))
    return 1;
  if (setitimer(ITIMER_REAL, &often, NULL))
    return 2;
  for (int i = 0; i < 3000; ++i)
    batch();
  while (ticks < 10) {
  }
  return setitimer(ITIMER_REAL, &never, NULL) || depth;
}
