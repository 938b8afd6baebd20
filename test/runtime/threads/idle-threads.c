// Short threads take over the state of those that ended, however many idle ones
// stand between.
//
// RUN: %cc -O2 %s -o %t
// RUN: for idle in 0 7 8 9 300; do %run %t $idle; %expect %s %t.mprof; done

#include <memprof/memprof.h>

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_barrier_t started;

// EXPECT: type=long in=work alloc_calls=3000 live_calls=0
static void *work(void *unused) {
  long *volatile job = malloc(sizeof *job);
  free(job);
  return unused;
}

static void *idle(void *unused) {
  free(unused = (void *volatile){malloc(1)});
  pthread_barrier_wait(&started);
  pause();
  return unused;
}

static uint64_t runtimeBytesAfter(int threads) {
  for (pthread_t thread; threads > 0; --threads)
    if (pthread_create(&thread, NULL, work, NULL) || pthread_join(thread, NULL))
      exit(2);
  memprof_stats stats;
  memprof_read_stats(&stats);
  return stats.profiler_sys;
}

int main(int argc, char **argv) {
  const int idlers = atoi(argv[1]);
  pthread_barrier_init(&started, NULL, idlers + 1);
  pthread_t thread;
  for (int i = 0; i < idlers; ++i)
    pthread_create(&thread, NULL, idle, NULL);
  pthread_barrier_wait(&started);
  const uint64_t before = runtimeBytesAfter(1000);
  return runtimeBytesAfter(2000) > before + (4 << 20);
}
