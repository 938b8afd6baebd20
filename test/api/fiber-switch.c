// A fiber library that MemProf does not know keeps stacks apart with two calls.
//
// RUN: %profile_test -O2

#define _GNU_SOURCE
#include <dlfcn.h>
#include <memprof/memprof.h>
#include <stdlib.h>
#include <ucontext.h>

struct Page {
  long number;
};
struct Tick {
  long a, b;
};
void *volatile sink;
static ucontext_t scheduler, fiber;
static _Alignas(16) char stack[1 << 16];

// The C library's own function, which the runtime's hook does not see.
static int (*switch_stacks)(ucontext_t *, const ucontext_t *);

static void yield(ucontext_t *from, ucontext_t *to) {
  void *state = memprof_fiber_leave();
  switch_stacks(from, to);
  memprof_fiber_return(state);
}

// EXPECT: type=Page stack=reader$ alloc_calls=100
static void reader(void) {
  for (;;) {
    sink = malloc(sizeof(struct Page));
    yield(&fiber, &scheduler);
  }
}

// EXPECT: type=Tick stack=main$ not_in=yield alloc_calls=100
int main(void) {
  switch_stacks = dlsym(dlopen("libc.so.6", RTLD_NOW), "swapcontext");
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  makecontext(&fiber, reader, 0);
  for (int i = 0; i < 100; ++i) {
    yield(&scheduler, &fiber);
    sink = malloc(sizeof(struct Tick));
  }
}
