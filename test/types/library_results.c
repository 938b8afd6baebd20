// A block of code that was not rebuilt is typed by what the call returns, and
// by the size that it was really asked for.
//
// RUN: %plain_cc -O1 -DLIBRARY -c %s -o %t.o
// RUN: %profile_test -O0 %t.o
// RUN: %profile_test -O2 %t.o
//
// A pointer to `malloc` takes the quick way.
// RUN: %cc -O2 -S -emit-llvm %s -o - | grep 'call.*@__mprof_malloc' | count 3

#include <stdint.h>
#include <stdlib.h>

struct Item {
  long key, value;
};
struct Node {
  struct Node *next;
  void *name;
  long line;
};
struct Array {
  long size, room, offset;
};
struct List {
  void *items;
};

extern void *volatile sink;
void *static_alloc(size_t bytes, size_t side);
void *twin_alloc(size_t bytes);
__attribute__((alloc_size(1))) void *sized_alloc(size_t bytes);
void *padded_alloc(size_t bytes);
void *chunk_alloc(size_t bytes);
void *lib_calloc(size_t count, size_t each);
void *peaking_alloc(size_t bytes);
struct Node *node_new(int sides);
struct Node *node_find(void);
struct Node *node_larger(void);
struct Array *array_allocate(size_t each, size_t count);
int list_init(struct List *list, size_t count, size_t each);
int list_grow(struct List *list, size_t count, size_t each);
int list_write(struct List *list, const void *items, size_t count, size_t each);
extern size_t prefix, tail, extra;

#ifdef LIBRARY
void *volatile sink;
size_t prefix, tail, extra;
static _Alignas(16) char space[256];

void *static_alloc(size_t bytes, size_t side) {
  sink = malloc(side);
  return space;
}
void *twin_alloc(size_t bytes) {
  void *block = malloc(bytes);
  sink = malloc(bytes);
  return block;
}
void *sized_alloc(size_t bytes) { return static_alloc(bytes, 4096); }
void *padded_alloc(size_t bytes) {
  return (char *)malloc(prefix + bytes + tail) + prefix;
}
void *chunk_alloc(size_t bytes) { return malloc(4096); }
void *lib_calloc(size_t count, size_t each) {
  return (char *)calloc(1, 8 + count * each) + 8;
}
void *peaking_alloc(size_t bytes) {
  void *block = malloc(bytes);
  free(sink = malloc(1000001));
  return block;
}
struct Node *node_new(int sides) {
  struct Node *node = calloc(1, sizeof *node);
  while (sides-- > 0)
    sink = malloc(sizeof *node);
  return node;
}
struct Node *node_find(void) { return static_alloc(0, sizeof(struct Node)); }
struct Node *node_larger(void) { return malloc(2 * sizeof(struct Node)); }
struct Array *array_allocate(size_t each, size_t count) {
  return malloc(sizeof(struct Array) + count * each);
}
int list_init(struct List *list, size_t count, size_t each) {
  return !(list->items = malloc((count + extra) * each));
}
int list_grow(struct List *list, size_t count, size_t each) {
  if (tail)
    sink = malloc(count * each);
  return list_init(list, count, each);
}
int list_write(struct List *list, const void *items, size_t count,
               size_t each) {
  return list_init(list, count, each);
}
#else
static volatile size_t four = 4;
static void *(*volatile hook)(size_t) = malloc;

__attribute__((noinline)) static void *wrapped(size_t bytes) {
  return padded_alloc(bytes);
}
__attribute__((noinline)) static struct Node *made(void) { return node_new(0); }

static void allocators(void) {
  const size_t bytes = four * sizeof(struct Item);
  // EXPECT: type=? in=allocators:@+1 alloc_bytes=64
  sink = static_alloc(bytes, 64);
  // EXPECT: type=Item in=allocators:@+2 alloc_calls=1 alloc_objects=4
  // EXPECT: type=? in=allocators:@+1 alloc_calls=1
  sink = twin_alloc(bytes);
  // EXPECT: type=? in=allocators:@+1 alloc_bytes=4096
  sink = sized_alloc(bytes);
  // EXPECT: type=? in=allocators:@+1 alloc_bytes=4096
  sink = chunk_alloc(bytes);
  // EXPECT: type=Item in=allocators:@+1 alloc_objects=4 alloc_bytes=72
  sink = lib_calloc(four, sizeof(struct Item));
  // The 8 may be an alignment, and the block a chunk.
  // EXPECT: type=? in=allocators:@+1 alloc_calls=1
  sink = lib_calloc(sizeof(struct Item), 8);
  // EXPECT: type=Item in=allocators:@+1 alloc_objects=7
  sink = lib_calloc(sizeof(struct Item), 7);
  // EXPECT: type=Item in=allocators:@+1 records=1 alloc_objects=4 live_calls=0
  free(hook(bytes));
  void *(*known)(size_t) = malloc;
  // EXPECT: type=Item in=allocators:@+1 alloc_objects=4
  sink = known(bytes);
  hook = twin_alloc;
  // EXPECT: type=Item in=allocators:@+1 alloc_calls=1
  sink = hook(bytes);
  // EXPECT: type=Item in=allocators:@+2 peak_bytes=64
  // EXPECT: type=? in=allocators:@+1 peak_bytes=1000001
  sink = peaking_alloc(bytes);
}

static void padding(void) {
  const size_t bytes = four * sizeof(struct Item);
  prefix = 16;
  // EXPECT: type=Item in=padding:@+1 alloc_objects=4 alloc_bytes=80
  sink = wrapped(bytes);
  // EXPECT: type=double in=padding:@+1 alloc_objects=4 alloc_bytes=48
  double *values = padded_alloc(8 * four);
  sink = values;
  prefix = 256;
  // EXPECT: type=Item in=padding:@+1 alloc_objects=4
  sink = padded_alloc(bytes);
  prefix = 257;
  // EXPECT: type=? in=padding:@+1 alloc_calls=1
  sink = padded_alloc(bytes);
  prefix = 0, tail = 15;
  // EXPECT: type=Item in=padding:@+1 alloc_objects=4
  sink = padded_alloc(bytes);
  tail = 16;
  // EXPECT: type=? in=padding:@+1 alloc_calls=1
  sink = padded_alloc(bytes);
  prefix = 16, tail = 128;
  // EXPECT: type=Item in=padding:@+1 alloc_objects=4
  sink = padded_alloc(bytes);
  tail = 129;
  // EXPECT: type=? in=padding:@+1 alloc_calls=1
  sink = padded_alloc(bytes);
  prefix = tail = 0;
}

static void constructors(void) {
  // EXPECT: type=Node in=constructors:@+2 alloc_calls=1
  // EXPECT: type=? in=constructors:@+1 alloc_calls=20
  sink = node_new(20);
  // EXPECT: type=Node in=constructors:@+1 alloc_calls=1
  sink = made();
  // EXPECT: type=? in=constructors:@+1 alloc_calls=1
  sink = node_find();
  // EXPECT: type=? in=constructors:@+1 alloc_calls=1
  sink = node_larger();
}

static void containers(void) {
  struct List list;
  // EXPECT: type=Item in=containers:@+1 alloc_objects=4 alloc_bytes=88
  sink = array_allocate(sizeof(struct Item), four);
  // EXPECT: type=Item in=containers:@+1 alloc_objects=4
  list_init(&list, four, sizeof(struct Item));
  // EXPECT: type=? in=containers:@+1 alloc_calls=1
  list_write(&list, sink, four, sizeof(struct Item));
  extra = 1;
  // EXPECT: type=? in=containers:@+1 alloc_calls=1
  list_init(&list, four, sizeof(struct Item));
  extra = 44;
  // EXPECT: type=Item in=containers:@+1 alloc_objects=48
  list_grow(&list, four, sizeof(struct Item));
  extra = 45;
  // EXPECT: type=? in=containers:@+1 alloc_calls=1
  list_grow(&list, four, sizeof(struct Item));
  extra = 0, tail = 1;
  // EXPECT: type=? in=containers:@+1 alloc_calls=2
  list_grow(&list, four, sizeof(struct Item));
}

int main(void) {
  padding();
  constructors();
  containers();
  tail = 0;
  allocators();
}
#endif
