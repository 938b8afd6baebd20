// A pool, and a program that gets two blocks from it.

#include <stddef.h>

struct Pool {
  char Bytes[256];
  size_t Used;
};
struct Node {
  long Words[3];
};

void *volatile Sink;

void *pool_get(struct Pool *Pool, size_t Size) {
  return Pool->Bytes + (Pool->Used += Size) - Size;
}

void pool_clear(struct Pool *Pool) { Pool->Used = 0; }

int main(void) {
  static struct Pool Pool;
  // EXPECT: allocator=app type=Node stack=main$ alloc_calls=2 live_bytes=24
  Sink = pool_get(&Pool, sizeof(struct Node));
  pool_clear(&Pool);
  Sink = pool_get(&Pool, sizeof(struct Node));
}
