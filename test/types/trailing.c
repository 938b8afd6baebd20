// A header with storage after it is one object, and the whole struct outranks
// the header that it starts with.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#include <stddef.h>
#include <stdlib.h>

struct Object {
  struct Object *next;
  long kind;
};
struct Closure {
  struct Object base;
  long count;
  void *cells[1];
};
struct Cell {
  long key, value;
};
struct Table {
  long used, room;
};
struct Limit {
  struct Cell *last;
};

void *volatile sink;
static volatile size_t three = 3;

static struct Object *newObject(size_t bytes) {
  struct Object *object = malloc(bytes);
  object->kind = 0;
  return object;
}

static struct Table *newTable(size_t extra) {
  struct Table *table = calloc(1, sizeof *table + extra);
  return table;
}

static size_t closureBytes(size_t cells) {
  if (cells == 0)
    return offsetof(struct Closure, cells);
  return sizeof(struct Closure) + (cells - 1) * sizeof(void *);
}

int main(void) {
  const size_t n = three;
  // EXPECT: type=Closure in=main:@+1 alloc_objects=1 alloc_bytes=48
  sink = newObject(closureBytes(n));
  // EXPECT: type=Closure in=main:@+1 alloc_objects=1 alloc_bytes=24
  sink = newObject(closureBytes(n - 3));
  // EXPECT: type=Closure in=main:@+1 alloc_objects=1 alloc_bytes=48
  sink = malloc(offsetof(struct Closure, cells[n]));
  // EXPECT: type=Object in=main:@+1 alloc_objects=1
  sink = newObject(13 + n);
  // EXPECT: type=? in=main:@+1 alloc_bytes=48
  sink = newObject(16 * n);
  // EXPECT: type=Cell in=main:@+1 alloc_objects=1
  sink = (struct Cell *)newObject(13 + n);
  // EXPECT: type=Table in=main:@+1 alloc_objects=1 alloc_bytes=64
  sink = newTable(n * sizeof(struct Cell));

  // EXPECT: type=Table in=main:@+1 alloc_objects=1 alloc_bytes=32
  struct Table *both = malloc(sizeof(struct Cell) + sizeof(struct Table));
  sink = both;
  // EXPECT: type=? in=main:@+1 alloc_bytes=32
  sink = malloc(sizeof(struct Cell) + sizeof(struct Table));
  // EXPECT: type=Cell in=main:@+1 alloc_objects=3 alloc_bytes=56
  char *raw = malloc(n * sizeof(struct Cell) + sizeof(struct Limit));
  sink = (struct Cell *)(raw + sizeof(struct Limit));
  // EXPECT: type=? in=main:@+1 alloc_bytes=32
  size_t *length = malloc(sizeof(size_t) + 8 * n);
  sink = length;
  // EXPECT: type=? in=main:@+1 alloc_bytes=48
  double *scratch = malloc(n * sizeof(double) + n * sizeof(long));
  sink = scratch;
}
