// The example of docs/formats.md, worked out by hand:
//
//   site          type      calls  bytes  at peak  at exit
//   make_order    Order       100   2400     2400      960 in 40 blocks
//   load          Order*        1    800      800      800
//   sort          unknown       1   4096     4096        0
//   quote         Quote        10    160        0        0, all temporary
//   the heap                  112   7456     7296     1760 in 41 blocks
//   arena "pool"  Quote         3     48       48       48
//
// The block of `sort` is temporary too.

#include <memprof/memprof.h>
#include <stdlib.h>

struct Order {
  char side;
  double price;
  short size;
};

struct Quote {
  double bid, ask;
};

static struct Order **book;
static void *volatile sink;

static inline __attribute__((always_inline)) struct Order *make_order(void) {
  return malloc(sizeof(struct Order));
}

static void load(void) {
  book = calloc(100, sizeof *book);
  memprof_region_begin("load");
  for (int i = 0; i < 100; ++i)
    book[i] = make_order();
  memprof_region_end();
}

static void sort(void) {
  sink = malloc(4096);
  free(sink);
}

static void quote(void) {
  sink = malloc(sizeof(struct Quote));
  free(sink);
}

static void *take(memprof_arena *pool, size_t size) {
  static _Alignas(16) char store[256];
  static size_t used;
  void *block = store + used;
  used += size;
  memprof_arena_note_alloc(pool, block, size);
  return block;
}

int main(void) {
  load();
  sort();
  for (int i = 0; i < 10; ++i)
    quote();
  for (int i = 0; i < 60; ++i)
    free(book[i]);

  memprof_arena *pool = memprof_arena_create("bump", "pool");
  for (int i = 0; i < 3; ++i)
    sink = take(pool, sizeof(struct Quote));
}
