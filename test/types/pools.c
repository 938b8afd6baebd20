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
  node = roomy(&pool, sizeof(struct Node));
  node = paged(&pool, sizeof(struct Node));
  node = linked(&pool, sizeof(struct Node));
  sink = pool.next;
  sink = pool.chunks;
  return !node;
}
