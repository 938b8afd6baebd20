// A block that is noted in an arena is typed from the function that notes it.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#include <memprof/memprof.h>

struct Leaf {
  int key, value, depth;
};

void *volatile sink;
static memprof_arena *arena;
static _Alignas(16) char space[1024];
static char *next = space;

static void track(void *block, size_t bytes) {
  memprof_arena_note_alloc(arena, block, bytes);
}

static void *bump(size_t bytes) {
  bytes = (bytes + 15) / 16 * 16;
  void *block = next;
  next += bytes;
  track(block, bytes);
  return block;
}

static char *take(size_t bytes) {
  char *block = next;
  next += bytes;
  memprof_arena_note_alloc(arena, block, bytes);
  return block;
}

int main(void) {
  arena = memprof_arena_create("Bump", "tree");
  // EXPECT: allocator=tree type=Leaf in=main:@+1 alloc_objects=1 alloc_bytes=16
  sink = bump(sizeof(struct Leaf));
  // EXPECT: allocator=tree type=double in=main:@+1 alloc_objects=4
  double *values = bump(32);
  sink = values;
  // EXPECT: allocator=tree type=? in=main:@+1 alloc_bytes=48
  sink = bump(48);
  // EXPECT: allocator=tree type=char in=main:@+1 alloc_objects=48
  sink = take(48);
  // EXPECT: allocator=tree type=Leaf in=main:@+1 alloc_objects=4
  sink = (struct Leaf *)take(48);
  // EXPECT: allocator=tree type=Leaf in=main:@+1 alloc_objects=2
  memprof_arena_note_alloc(arena, space + 512, 2 * sizeof(struct Leaf));
}
