// Each round ends on a higher peak, whose two blocks two threads free at once.
// Meanwhile they read the statistics, which never show more than was live.
//
// RUN: %profile_test -O2

#include <memprof/memprof.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { Rounds = 4000, Base = 100000, Step = 16 };
static void *volatile blocks[2];
static atomic_long arrived;
static pthread_barrier_t gate;
static uint64_t otherBytes;

static memprof_stats statsNow(void) {
  memprof_stats stats;
  memprof_read_stats(&stats);
  return stats;
}

static uint64_t peakOf(long round) {
  return otherBytes + 2 * (Base + Step * round);
}

static void *consume(void *index) {
  for (long round = 1; round <= Rounds; ++round) {
    pthread_barrier_wait(&gate);
    ++arrived;
    for (int spins = 0; arrived < 2 * round && spins < 20000; ++spins) {
    }
    free(blocks[(long)index]);
    if (statsNow().heap_peak > peakOf(round))
      exit(2);
    pthread_barrier_wait(&gate);
  }
  return NULL;
}

int main(void) {
  pthread_t threads[2];
  pthread_barrier_init(&gate, NULL, 3);
  for (long i = 0; i < 2; ++i)
    pthread_create(&threads[i], NULL, consume, (void *)i);
  otherBytes = statsNow().heap_alloc;
  for (long round = 1; round <= Rounds; ++round) {
    // EXPECT: stack=main:@+2$ peak_bytes=328000 live_bytes=0
    for (int i = 0; i < 2; ++i)
      blocks[i] = malloc(Base + Step * round);
    pthread_barrier_wait(&gate);
    pthread_barrier_wait(&gate);
    if (statsNow().heap_peak != peakOf(round))
      return 1;
  }
  return pthread_join(threads[0], NULL) || pthread_join(threads[1], NULL);
}
