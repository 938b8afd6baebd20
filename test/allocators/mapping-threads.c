// One thread is given the addresses that another has just unmapped, and neither
// loses a mapping or frees the other's.
//
// RUN: %profile_test -O2

#include <pthread.h>
#include <sys/mman.h>

enum { THREADS = 4, ROUNDS = 10000, UNIT = 65536 };

static void *work(void *unused) {
  for (int i = 0; i < ROUNDS; ++i) {
    // EXPECT: allocator=mmap in=work alloc_calls=40000 live_calls=400 live_bytes=26214400
    char *at =
        mmap(NULL, 2 * UNIT, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    munmap(at, i % 100 ? 2 * UNIT : UNIT);
  }
  return unused;
}

int main(void) {
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; ++i)
    pthread_create(&threads[i], NULL, work, NULL);
  for (int i = 0; i < THREADS; ++i)
    pthread_join(threads[i], NULL);
}
