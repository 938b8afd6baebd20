// A fiber that moves between threads and tells no one may get wrong frames, but
// it runs and its blocks count. The static runtime hooks no switch.
//
// RUN: %fresh_folder && %plain_cc -DPLAIN -c %s -o plain.o
// RUN: for opt in -O0 -O2; do \
// RUN:   %plain_cc $opt -fplugin=%plugin -fpass-plugin=%plugin %s plain.o \
// RUN:     %lib/libmemprof_rt.a -o prog; \
// RUN:   rm -f profiles/*; ./prog; %expect %s profiles; \
// RUN: done

#include <pthread.h>
#include <stdlib.h>
#include <ucontext.h>

void start(void (*body)(void));
void yield(void);
void resume(void);
void resumeOnNewThread(void);

#ifdef PLAIN
static ucontext_t fiber, scheduler;
static char stack[1 << 20];

void start(void (*body)(void)) {
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  makecontext(&fiber, body, 0);
}
void yield(void) { swapcontext(&fiber, &scheduler); }
void resume(void) { swapcontext(&scheduler, &fiber); }
static void *work(void *unused) {
  resume();
  return unused;
}
void resumeOnNewThread(void) {
  pthread_t worker;
  pthread_create(&worker, NULL, work, NULL);
  pthread_join(worker, NULL);
}
#else
struct Down {
  long a;
};
struct Up {
  long a, b;
};
void *volatile sink;
static volatile int done;

// EXPECT: type=Down alloc_calls=600
// EXPECT: type=Up alloc_calls=600
__attribute__((noinline)) static void descend(int depth) {
  yield();
  sink = malloc(sizeof(struct Down));
  if (depth > 1)
    descend(depth - 1);
  yield();
  sink = malloc(sizeof(struct Up));
}

static void body(void) {
  descend(600);
  done = 1;
  yield();
}

int main(void) {
  start(body);
  for (int turn = 0; !done; ++turn)
    (turn % 3 ? resumeOnNewThread : resume)();
}
#endif
