// A timer's handler jumps out of each kind of API call, at any instruction. No
// lock stays held, and the thread goes on counting.
//
// RUN: %fresh_folder && %cc -O2 %s -o shared
// RUN: %plain_cc -O2 -fplugin=%plugin -fpass-plugin=%plugin -I%include %s \
// RUN:   %lib/libmemprof_rt.a -o static
// RUN: for prog in shared static; do \
// RUN:   rm -f profiles/*; timeout -s KILL 120 ./$prog; %expect %s profiles; \
// RUN: done

#include <memprof/memprof.h>

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

struct After {
  long a, b;
};
struct Elsewhere {
  long a, b, c;
};
void *volatile sink;
static sigjmp_buf outOfTime;
static memprof_arena *arena;
static char space[4096];
static volatile unsigned step;

static void onAlarm(int number) { siglongjmp(outOfTime, number); }

static void useApi(int kind) {
  const unsigned turn = ++step;
  const char name[] = {'a' + turn % 26, 'a' + turn / 26 % 26, 0};
  memprof_stats stats;
  switch (kind) {
  case 0:
    if (turn % sizeof space == 0)
      memprof_arena_reset(arena);
    return memprof_arena_note_alloc(arena, space + turn % sizeof space, 1);
  case 1:
    memprof_region_begin(name);
    return memprof_region_end();
  case 2:
    return memprof_label_set("key", name);
  case 3:
    return memprof_count(name, 1);
  case 4:
    return (void)memprof_read_records(NULL, 0, 1);
  case 5:
    return memprof_read_stats(&stats);
  default:
    return memprof_arena_destroy(memprof_arena_create("Pool", name));
  }
}

// EXPECT: type=Elsewhere alloc_calls=7
static void *takeEveryLock(void *unused) {
  for (int kind = 0; kind < 7; ++kind) {
    useApi(kind);
    sink = malloc(sizeof(struct Elsewhere));
  }
  return unused;
}

int main(void) {
  arena = memprof_arena_create("Bump", "scratch");
  signal(SIGALRM, onAlarm);
  for (volatile int round = 0; round < 1400; ++round) {
    if (!sigsetjmp(outOfTime, 1)) {
      const struct itimerval soon = {.it_value.tv_usec = 50 + round % 97};
      setitimer(ITIMER_REAL, &soon, NULL);
      for (;;)
        useApi(round % 7);
    }
    memprof_labels_swap(NULL);
    memprof_arena_reset(arena);
    // EXPECT: type=After stack=main:@+1$ alloc_calls=1400
    sink = malloc(sizeof(struct After));
  }
  pthread_t other;
  return pthread_create(&other, NULL, takeEveryLock, NULL) ||
         pthread_join(other, NULL);
}
