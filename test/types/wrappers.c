// A caller's type reaches the block that a wrapper hands out, and no other.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2
// RUN: %profile_test -O3 -g

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct Job {
  long id, due, cost;
};
struct Tag {
  int id;
};
struct Header {
  size_t bytes, magic;
};

void *volatile sink;
static volatile size_t three = 3;

static void *orDie(void *block) {
  if (!block)
    abort();
  return block;
}

static void *checked(size_t bytes) { return orDie(malloc(bytes ? bytes : 1)); }
static void *zeroed(size_t count, size_t each) { return calloc(count, each); }

static void *withHeader(size_t bytes) {
  struct Header *header = checked(sizeof *header + bytes);
  header->bytes = bytes;
  return header + 1;
}

static void *withFooter(size_t bytes) {
  char *block = malloc(bytes + sizeof(struct Header));
  ((struct Header *)(block + bytes))->magic = 1;
  return block;
}

static void *rounded(size_t bytes) {
  bytes = (bytes + sizeof(long) - 1) & ~(sizeof(long) - 1);
  return malloc(bytes);
}

static void *inUnits(size_t bytes) {
  size_t units =
      (bytes + sizeof(struct Header) - 1) / sizeof(struct Header) + 1;
  struct Header *header = malloc(units * sizeof(struct Header));
  return ++header;
}

static void *aligned(size_t bytes, size_t alignment) {
  uintptr_t raw = (uintptr_t)malloc(bytes + alignment + sizeof(void *));
  return (void *)((raw + alignment + sizeof(void *)) & ~(alignment - 1));
}

static int obtain(void **out, size_t bytes) {
  *out = malloc(bytes);
  return !*out;
}

static void *viaOutput(size_t bytes) {
  void *block;
  return obtain(&block, bytes) ? NULL : block;
}

static void *grow(void *old, size_t *room, size_t each) {
  *room = *room ? 2 * *room : 4;
  return realloc(old, *room * each);
}

static void *retrying(size_t bytes, int tries) {
  return tries ? retrying(bytes, tries - 1) : malloc(bytes);
}

static void *resize(void *context, void *old, size_t oldBytes, size_t bytes) {
  sink = context;
  return oldBytes == bytes ? old : realloc(old, bytes);
}
static void *(*volatile hook)(void *, void *, size_t, size_t) = resize;

static struct {
  void *latest;
} state, *shared = &state;
static void *remembered(size_t bytes) {
  shared->latest = malloc(bytes);
  return shared->latest;
}

static void *doubled(void *old, size_t room, size_t limit, size_t each) {
  room = room < limit / 2 ? 2 * room : limit;
  return realloc(old, room * each);
}

struct Entry {
  struct Entry *next;
  long value;
  size_t length;
};
static void *valueFor(size_t keyBytes) {
  struct Entry *entry = malloc(sizeof *entry + keyBytes);
  return &entry->value;
}

static char *inHex(size_t bytes) { return malloc(2 * bytes); }

static void *logged(size_t bytes) {
  // EXPECT: type=? stack=checked<logged:@+1 alloc_bytes=24
  void *block = checked(bytes);
  sink = block;
  // EXPECT: type=Job stack=checked<logged:@+1 alloc_bytes=24
  block = checked(bytes);
  return block;
}

int main(void) {
  const size_t n = three;
  // EXPECT: type=Job in=main:@+1 alloc_objects=3
  sink = checked(n * sizeof(struct Job));
  // EXPECT: type=Job in=main:@+1 alloc_objects=1 alloc_bytes=48
  sink = zeroed(1, sizeof(struct Job) + 8 * n);
  // EXPECT: type=Tag in=main:@+1 alloc_objects=3 alloc_bytes=28
  sink = withHeader(n * sizeof(struct Tag));
  // EXPECT: type=short in=main:@+1 alloc_objects=3 alloc_bytes=22
  short *shorts = withHeader(2 * n);
  sink = shorts;
  // EXPECT: type=? in=main:@+1 alloc_bytes=32
  sink = withHeader(13 + n);
  // EXPECT: type=Job in=main:@+1 alloc_objects=1 alloc_bytes=40
  sink = withFooter(sizeof(struct Job));
  // EXPECT: type=Tag in=main:@+1 alloc_objects=1 alloc_bytes=8
  sink = rounded(sizeof(struct Tag));
  // EXPECT: type=Job in=main:@+1 alloc_objects=1 alloc_bytes=48
  sink = inUnits(sizeof(struct Job));
  // EXPECT: type=Tag in=main:@+1 alloc_objects=3 alloc_bytes=84
  sink = aligned(n * sizeof(struct Tag), 64);
  // EXPECT: type=Job in=main:@+1 alloc_objects=2
  sink = viaOutput(2 * sizeof(struct Job));
  size_t room = n;
  // EXPECT: type=Job in=main:@+1 alloc_objects=6
  sink = grow(NULL, &room, sizeof(struct Job));
  // EXPECT: type=Job in=main:@+1 alloc_objects=1
  sink = retrying(sizeof(struct Job), (int)n);
  // EXPECT: type=Tag in=main:@+1 alloc_objects=6
  sink = hook(NULL, NULL, 2 * sizeof(struct Job), 2 * n * sizeof(struct Tag));
  // EXPECT: type=char in=main:@+1 alloc_objects=48
  sink = inHex(sizeof(struct Job));
  // EXPECT: type=Job in=main:@+1 alloc_objects=3
  sink = remembered(n * sizeof(struct Job));
  // EXPECT: type=Job in=main:@+1 alloc_objects=6
  sink = doubled(NULL, n, 100, sizeof(struct Job));
  // EXPECT: type=Entry in=main:@+1 alloc_objects=1
  sink = valueFor(sizeof(struct Job));
  sink = logged(sizeof(struct Job));
}
