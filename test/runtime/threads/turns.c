// The peak is exact when threads take turns, however little each allocates.
//
// RUN: %profile_test -O2 -pthread

#include <pthread.h>
#include <stdlib.h>

struct Base {
  char bytes[3000];
};
struct Job {
  char bytes[2000];
};
struct Later {
  char bytes[1500];
};
void *volatile sink;

// EXPECT: type=Job alloc_calls=1 peak_bytes=2000 live_bytes=0
static void *work(void *unused) {
  free(sink = malloc(sizeof(struct Job)));
  return unused;
}

int main(void) {
  // EXPECT: type=Base peak_bytes=3000
  sink = malloc(sizeof(struct Base));
  pthread_t thread;
  if (pthread_create(&thread, NULL, work, NULL) || pthread_join(thread, NULL))
    return 1;
  // EXPECT: type=Later peak_bytes=0
  free(sink = malloc(sizeof(struct Later)));
}
