// A child forked while other threads allocate does not hang, and counts only
// its own blocks, in its own profile.
//
// RUN: %profile_test -O0 -pthread
// RUN: %profile_test -O2 -pthread

// EXPECT: profiles=21 finished=21
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))

struct Config {
  long a, b, c, d;
};
struct Noise {
  long a;
};
struct Reply {
  long a, b;
};
void *_Atomic volatile sink;
static atomic_int started;

// Each child frees its copy of this block; the parent never does.
// EXPECT: type=Config stack=load<main$ alloc_calls=1 alloc_bytes=32 free_calls=0
NOINLINE static void *load(void) {
  struct Config *config = malloc(sizeof *config);
  sink = config;
  return config;
}

// EXPECT: type=Noise in=chatter alloc_calls=400000 alloc_bytes=3200000 live_calls=0
static void *chatter(void *unused) {
  ++started;
  for (int i = 0; i < 200000; ++i) {
    struct Noise *noise = malloc(sizeof *noise);
    sink = noise;
    free(noise);
  }
  return unused;
}

// EXPECT: type=Reply stack=respond<main$ alloc_calls=200 alloc_bytes=3200 live_calls=200
NOINLINE static void respond(void) {
  struct Reply *reply = malloc(sizeof *reply);
  sink = reply;
}

int main(void) {
  void *config = load();
  pthread_t threads[2];
  for (int i = 0; i < 2; ++i)
    if (pthread_create(&threads[i], NULL, chatter, NULL))
      return 1;
  while (started < 2) {
  }
  for (int i = 0; i < 20; ++i) {
    if (fork() == 0) {
      alarm(20);
      free(config);
      for (int j = 0; j < 10; ++j)
        respond();
      exit(0);
    }
  }
  for (int i = 0, status; i < 20; ++i)
    if (wait(&status) < 0 || status)
      return 2;
  for (int i = 0; i < 2; ++i)
    pthread_join(threads[i], NULL);
}
