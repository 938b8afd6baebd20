// A program linked with jemalloc, tcmalloc or mimalloc is profiled in full and
// keeps that allocator.
//
// DEFINE: %{opt} = -O0 -ljemalloc
// DEFINE: %{check} = %fresh_folder \
// DEFINE:   && %cxx %s %{opt} -o prog \
// DEFINE:   && ./prog \
// DEFINE:   && %expect %s profiles
// RUN: %{check}
// REDEFINE: %{opt} = -O2 -ltcmalloc
// RUN: %{check}
// REDEFINE: %{opt} = -O2 -lmimalloc
// RUN: %{check}

#include <cstdlib>
#define NOINLINE __attribute__((noinline))
extern "C" {
__attribute__((weak)) int mallctl(const char *, void *, size_t *, void *,
                                  size_t);
__attribute__((weak)) int MallocExtension_GetOwnership(const void *);
__attribute__((weak)) bool mi_is_in_heap_region(const void *);
}

struct Tiny {
  int value;
}; // these allocators put such blocks 8 bytes apart
struct Row {
  long cells[6];
};

static bool fromLinkedAllocator(void *block) {
  unsigned arena;
  size_t size = sizeof arena;
  if (mallctl)
    return mallctl("arenas.lookup", &arena, &size, &block, sizeof block) == 0;
  if (MallocExtension_GetOwnership)
    return MallocExtension_GetOwnership(block) == 1;
  return mi_is_in_heap_region && mi_is_in_heap_region(block);
}

// EXPECT: type=Tiny stack=makeTiny<main$ alloc_calls=1000 alloc_bytes=4000 free_calls=500
NOINLINE static void makeTiny(Tiny **place) { *place = new Tiny; }
// EXPECT: type=Row stack=makeRow<main$ alloc_calls=1000 alloc_bytes=48000 free_calls=500
NOINLINE static void makeRow(Row **place) {
  *place = static_cast<Row *>(malloc(sizeof(Row)));
}

int main() {
  static Tiny *tinies[1000];
  static Row *rows[1000];
  for (int i = 0; i < 1000; ++i) {
    makeTiny(&tinies[i]);
    makeRow(&rows[i]);
    if (!fromLinkedAllocator(tinies[i]) || !fromLinkedAllocator(rows[i]))
      return 1;
  }
  for (int i = 0; i < 1000; i += 2) {
    delete tinies[i];
    free(rows[i]);
  }
}
