// The peak is exact when one thread allocates and another frees.
//
// RUN: %profile_test -O2 -pthread

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

static sem_t full, empty;
static char *volatile handed;

static void *consume(void *unused) {
  for (;;) {
    sem_wait(&full);
    free(handed);
    sem_post(&empty);
  }
  return unused;
}

// Only the first blocks of a record are all timed, and timing also flushes.
__attribute__((noinline)) static void hand(int count, size_t bytes) {
  for (int i = 0; i < count; ++i) {
    handed = malloc(bytes);
    sem_post(&full);
    sem_wait(&empty);
  }
}

int main(void) {
  pthread_t consumer;
  pthread_create(&consumer, NULL, consume, NULL);
  for (int i = 0; i < 600; ++i)
    // EXPECT: in=main:@+1 peak_bytes=10001
    hand(1, i == 500 ? 10001 : 10000);
  // EXPECT: in=main:@+1 peak_bytes=0
  free(handed = malloc(9000));
}
