// Fibers that never finish leave no shadow stack behind once their machine
// stack is used again, also at another offset.
//
// RUN: %profile_test -O2

#include <memprof/memprof.h>
#include <stdlib.h>
#include <ucontext.h>

struct Job {
  long id;
};
void *volatile sink;
static ucontext_t scheduler, fiber;
static _Alignas(16) char stack[1 << 18];

// EXPECT: type=Job stack=body$ alloc_calls=5000 records=1
static void body(void) {
  sink = malloc(sizeof(struct Job));
  swapcontext(&fiber, &scheduler);
  abort();
}

int main(void) {
  memprof_stats before, after;
  memprof_read_stats(&before);
  for (int i = 0; i < 5000; ++i) {
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = 65536 + 16 * i};
    makecontext(&fiber, body, 0);
    swapcontext(&scheduler, &fiber);
  }
  memprof_read_stats(&after);
  // A stack each would take 40 MB.
  return after.profiler_sys - before.profiler_sys > 8 << 20;
}
