/* pools KIND LIVE ROUNDS THREADS: each thread makes LIVE blocks and frees them,
   ROUNDS times over. KIND is the allocator: heap, arena (a slab that notes its
   blocks), pool (the same, named in a pools file) or reset (a pool that is
   emptied at once). */
#include <pthread.h>
#include <stdlib.h>

#if __has_include(<memprof/memprof.h>)
#include <memprof/memprof.h>
#else
typedef void memprof_arena;
#define memprof_arena_create(kind, name) NULL
#define memprof_arena_note_alloc(arena, block, bytes)
#define memprof_arena_note_free(arena, block)
#endif

#define OUT_OF_LINE __attribute__((noinline))

struct Link {
  struct Link *next;
  long payload[3];
};

struct Slab {
  char *start, *next;
  struct Link *unused;
  memprof_arena *arena;
};

static void *take(struct Slab *slab, size_t bytes) {
  struct Link *block = slab->unused;
  if (!block)
    return (slab->next += bytes) - bytes;
  slab->unused = block->next;
  return block;
}

static void give(struct Slab *slab, struct Link *block) {
  block->next = slab->unused;
  slab->unused = block;
}

OUT_OF_LINE void *pool_get(struct Slab *slab, size_t bytes) {
  return take(slab, bytes);
}
OUT_OF_LINE void pool_put(struct Slab *slab, void *block) { give(slab, block); }
OUT_OF_LINE void pool_clear(struct Slab *slab) { slab->next = slab->start; }

OUT_OF_LINE void *arena_get(struct Slab *slab, size_t bytes) {
  void *block = take(slab, bytes);
  memprof_arena_note_alloc(slab->arena, block, bytes);
  return block;
}
OUT_OF_LINE void arena_put(struct Slab *slab, void *block) {
  memprof_arena_note_free(slab->arena, block);
  give(slab, block);
}

static char kind;
static long live, rounds;

static void *work(void *unused) {
  struct Slab slab = {.arena = memprof_arena_create("Slab", "slab")};
  slab.start = slab.next = malloc(live * sizeof(struct Link));
  for (long round = 0; round < rounds; ++round) {
    struct Link *list = NULL;
    for (long i = 0; i < live; ++i) {
      struct Link *link = kind == 'h'   ? malloc(sizeof *link)
                          : kind == 'a' ? arena_get(&slab, sizeof *link)
                                        : pool_get(&slab, sizeof *link);
      link->next = list;
      list = link;
    }
    for (struct Link *next; list && kind != 'r'; list = next) {
      next = list->next;
      if (kind == 'h')
        free(list);
      else
        (kind == 'a' ? arena_put : pool_put)(&slab, list);
    }
    if (kind == 'r')
      pool_clear(&slab);
  }
  free(slab.start);
  return unused;
}

int main(int argc, char **argv) {
  static pthread_t threads[1024];
  const int count = argc == 5 ? atoi(argv[4]) : 0;
  if (count < 1 || count > 1024)
    return 1;
  kind = argv[1][0];
  live = atol(argv[2]);
  rounds = atol(argv[3]);
  for (int i = 1; i < count; ++i)
    if (pthread_create(&threads[i], NULL, work, NULL))
      return 1;
  work(NULL);
  for (int i = 1; i < count; ++i)
    pthread_join(threads[i], NULL);
}
