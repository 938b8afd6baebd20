// Each arena peaks when it is fullest, whatever the heap and the others do, also
// when another thread frees its blocks.
//
// RUN: %profile_test -O2

#include <memprof/memprof.h>
#include <pthread.h>
#include <stdlib.h>

enum { LARGE = (1 << 25) - 1 };

typedef struct Early {
  long words[2];
} Early;
typedef struct Late {
  long words[4];
} Late;

static memprof_arena *first, *second;
static char space[1 << 20];
void *volatile sink;

__attribute__((noinline)) void *take(memprof_arena *arena, size_t index,
                                     size_t bytes) {
  void *block = space + index * 32;
  memprof_arena_note_alloc(arena, block, bytes);
  return block;
}

static void *freeMost(void *unused) {
  for (size_t i = 10; i < 1000; ++i)
    memprof_arena_note_free(first, space + i * 32);
  return unused;
}

int main(void) {
  first = memprof_arena_create("Slab", "first");
  second = memprof_arena_create("Slab", "second");
  // EXPECT: allocator=first type=Early live_bytes=160 peak_bytes=16000
  for (size_t i = 0; i < 1000; ++i)
    take(first, i, sizeof(Early));
  // EXPECT: allocator=second type=Early peak_bytes=0
  take(second, 0, sizeof(Early));
  pthread_t thread;
  pthread_create(&thread, NULL, freeMost, NULL);
  pthread_join(thread, NULL);
  memprof_arena_reset(second);

  // EXPECT: allocator=first type=Late live_bytes=3200 peak_bytes=0
  // EXPECT: allocator=second type=Late live_bytes=0 peak_bytes=3200
  for (size_t i = 100; i < 200; ++i) {
    take(first, i, sizeof(Late));
    take(second, i, sizeof(Late));
  }
  free(sink = malloc(1 << 20));
  memprof_arena_reset(second);

  // The largest size that an entry holds, and two that it does not.
  memprof_arena *large = memprof_arena_create("Slab", "large");
  for (size_t i = 0; i < 3; ++i)
    take(large, i, LARGE - 1 + i);
  memprof_arena_note_free(large, space + 64);
  take(large, 1, LARGE + 5);
  // EXPECT: allocator=large alloc_calls=4 live_bytes=67108866 peak_bytes=100663293
}
