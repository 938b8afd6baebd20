// A generic container is handed its element's size, and keeps its block. A
// string follows its header.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#include <stdlib.h>

struct Row {
  long key, value;
};
struct List {
  void *items, *marks, *spare;
  size_t room;
};

void *volatile sink;
static volatile size_t three = 3;

__attribute__((noinline)) static void *get(size_t bytes) {
  return malloc(bytes);
}

__attribute__((noinline)) void init(struct List *list, size_t count,
                                    size_t size) {
  list->items = get(count * size);
  // EXPECT: type=? in=init:@+1 alloc_calls=2
  list->marks = malloc(count);
  // EXPECT: type=? in=init:@+1 alloc_calls=2
  list->spare = malloc(2 * count * size + 1);
}

__attribute__((noinline)) struct List *create(size_t count, size_t size) {
  struct List *list = malloc(sizeof *list);
  init(list, count, size);
  return list;
}

__attribute__((noinline)) void zeroed(struct List *list, size_t count,
                                      size_t size) {
  list->items = calloc(count, size);
}

__attribute__((noinline)) void grow(struct List *list, size_t size) {
  list->room = 2 * list->room + 4;
  list->items = realloc(list->items, list->room * size);
}

// A pool's chunk is not made of what was asked for first.
__attribute__((noinline)) void *carve(struct List *pool, size_t size) {
  zeroed(pool, 8, size);
  return pool->items;
}

__attribute__((noinline)) static int headerOf(size_t length) {
  return length < 256 ? 1 : 4;
}

static char *newText(size_t length) {
  const int header = headerOf(length);
  void *block = get(header + length + 1);
  return (char *)block + header;
}

static void *newBytes(size_t length) {
  const int header = headerOf(length);
  void *block = get(header + length + 1);
  return (char *)block + header;
}

int main(void) {
  static struct List list;
  sink = &list;
  // EXPECT: type=Row in=main:@+1 alloc_calls=1 alloc_objects=3
  init(&list, three, sizeof(struct Row));
  // EXPECT: type=Row in=main:@+2 alloc_calls=1 alloc_objects=3
  // EXPECT: type=List in=main:@+1 alloc_calls=1
  sink = create(three, sizeof(struct Row));
  // EXPECT: type=Row in=main:@+1 alloc_objects=3
  zeroed(&list, three, sizeof(struct Row));
  // EXPECT: type=Row in=main:@+1 alloc_objects=4
  grow(&list, sizeof(struct Row));
  // EXPECT: type=? in=main:@+1 alloc_bytes=128
  sink = carve(&list, sizeof(struct Row));

  // EXPECT: type=char in=main:@+1 alloc_bytes=5
  sink = newText(three);
  // EXPECT: type=? in=main:@+1 alloc_bytes=5
  sink = newBytes(three);
}
