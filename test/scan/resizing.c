// While a thread resizes a block, that is in no table, and it may have the only
// pointers to other blocks.
//
// RUN: %fresh_folder
// RUN: printf '[heap]\nalloc own_alloc(size)\nrealloc own_realloc(block, size)\n' >own.pools
// RUN: check() { rm -f profiles/*; %cc -O2 %s "$@" -o prog; %memprof run -o profiles/%''p.mprof -- ./prog 2>log; %expect %s profiles; }
// RUN: check
// RUN: check -ljemalloc -DJEMALLOC
// RUN: check -fmemprof-pools=own.pools -DPOOL
//
// HELD: scan=busy scans=30 verdicts=30
// HELD: scan=busy state=lost,indirect calls=0
// HELD: scan=busy type=Item calls=45000

#include <memprof/memprof.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#if defined(JEMALLOC)
#include <jemalloc/jemalloc.h>
#define malloc(Size) mallocx(Size, 0)
#define realloc(Block, Size) rallocx(Block, Size, 0)
#elif defined(POOL)
void *own_alloc(size_t Size) { return malloc(Size); }
void *own_realloc(void *Block, size_t Size) { return realloc(Block, Size); }
#define malloc own_alloc
#define realloc own_realloc
#endif

enum { Threads = 3, Items = 500 };
struct Item {
  long Words[2];
};

static atomic_bool IsDone;
static pthread_barrier_t Filled;

static void *resize(void *Extra) {
  struct Item **List = malloc(Items * sizeof *List);
  for (int I = 0; I < Items; ++I)
    List[I] = calloc(1, sizeof(struct Item));
  pthread_barrier_wait(&Filled);
  // A neighbour makes the list move.
  void *volatile Neighbour = malloc(1);
  for (size_t Round = 0; !IsDone; ++Round) {
    List = realloc(List, Items * sizeof *List + Round % 7 * (size_t)Extra);
    Neighbour = realloc(Neighbour, 1 + Round % 5 * 3000);
  }
  return List;
}

int main(void) {
  // The last is enough for a mapping of its own.
  const size_t Extra[Threads] = {1000, 15000, 40 << 20};
  pthread_t Thread[Threads];
  pthread_barrier_init(&Filled, 0, Threads + 1);
  for (int I = 0; I < Threads; ++I)
    pthread_create(&Thread[I], 0, resize, (void *)Extra[I]);
  pthread_barrier_wait(&Filled);
  int Failures = 0;
  for (int I = 0; I < 30; ++I) {
    usleep(500);
    Failures += memprof_scan("busy") != 0;
  }
  IsDone = 1;
  for (int I = 0; I < Threads; ++I)
    pthread_join(Thread[I], 0);
  return Failures;
}
