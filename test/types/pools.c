// A pool's chunk is not an array of whatever was asked for first.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#include <stdlib.h>

struct Node {
  long key, value;
};
struct Chunk {
  struct Chunk *next;
  size_t used;
};
struct Pool {
  char *next;
  struct Chunk *chunks;
  size_t chunkBytes;
};

void *volatile sink;
static volatile size_t two = 2;

// EXPECT: type=Node alloc_calls=0

// EXPECT: type=? in=fixed alloc_bytes=4096
static void *fixed(struct Pool *pool, size_t bytes) {
  void *chunk = malloc(4096);
  pool->next = (char *)chunk + bytes;
  return chunk;
}

// EXPECT: in=atLeast alloc_bytes=4096
static void *atLeast(struct Pool *pool, size_t bytes) {
  char *chunk = malloc(bytes > pool->chunkBytes ? bytes : pool->chunkBytes);
  pool->next = chunk + bytes;
  return chunk;
}

// EXPECT: in=slab alloc_bytes=1024
static void *slab(struct Pool *pool, size_t bytes) {
  pool->next = malloc(64 * bytes);
  void *first = pool->next;
  pool->next += bytes;
  return first;
}

// EXPECT: in=threaded alloc_bytes=512
static void *threaded(struct Pool *pool, size_t bytes) {
  char *chunk = malloc(32 * bytes);
  for (size_t i = 1; i < 32; ++i) {
    struct Chunk *slot = (struct Chunk *)(chunk + i * bytes);
    slot->next = pool->chunks;
    pool->chunks = slot;
  }
  return chunk;
}

// EXPECT: in=ahead alloc_bytes=1040
static void *ahead(struct Pool *pool, size_t bytes) {
  char *chunk = malloc(bytes + 1024);
  pool->next = chunk + bytes;
  return chunk;
}

// EXPECT: in=extended alloc_bytes=4112
static void *extended(struct Pool *pool, size_t bytes) {
  pool->chunks = realloc(NULL, pool->chunkBytes + bytes);
  return (char *)pool->chunks + pool->chunkBytes;
}

static void adopt(struct Pool *pool, void *chunk) { pool->next = chunk; }

// EXPECT: in=delegated alloc_bytes=256
static void *delegated(struct Pool *pool, size_t bytes) {
  void *chunk = malloc(16 * bytes);
  adopt(pool, chunk);
  return chunk;
}

// EXPECT: in=roomy alloc_bytes=4128
static void *roomy(struct Pool *pool, size_t bytes) {
  struct Chunk *chunk = malloc(sizeof *chunk + bytes + pool->chunkBytes);
  pool->chunks = chunk;
  return chunk + 1;
}

// EXPECT: in=paged alloc_bytes=4096
static void *paged(struct Pool *pool, size_t bytes) {
  char *chunk = malloc((bytes + 4095) & ~(size_t)4095);
  pool->next = chunk + bytes;
  return chunk;
}

// EXPECT: type=Chunk in=linked alloc_objects=1 alloc_bytes=4112
static void *linked(struct Pool *pool, size_t bytes) {
  struct Chunk *chunk = malloc(sizeof *chunk + pool->chunkBytes);
  chunk->used = bytes;
  pool->chunks = chunk;
  return chunk + 1;
}

int main(void) {
  static struct Pool pool = {.chunkBytes = 4096};
  struct Node *volatile node;
  node = fixed(&pool, sizeof(struct Node));
  node = atLeast(&pool, two * sizeof(struct Node));
  node = slab(&pool, sizeof(struct Node));
  node = threaded(&pool, sizeof(struct Node));
  node = ahead(&pool, sizeof(struct Node));
  node = extended(&pool, sizeof(struct Node));
  node = delegated(&pool, sizeof(struct Node));
  node = roomy(&pool, sizeof(struct Node));
  node = paged(&pool, sizeof(struct Node));
  node = linked(&pool, sizeof(struct Node));
  sink = pool.next;
  sink = pool.chunks;
  return !node;
}
