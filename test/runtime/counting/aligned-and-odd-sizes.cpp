// Aligned blocks, empty blocks and one over 4 GiB count their requested size,
// and keep the allocator's promises.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <malloc.h>
#define NOINLINE __attribute__((noinline))

struct alignas(256) Tile {
  char pixels[512];
};
void *volatile sink;

NOINLINE static void checkAndFree(void *block, size_t alignment, size_t size) {
  sink = block;
  if (!sink || reinterpret_cast<uintptr_t>(sink) % alignment ||
      malloc_usable_size(sink) < size)
    exit(1);
  if (size < 1000000)
    memset(sink, 0xff,
           malloc_usable_size(sink)); // the slack is the program's to use
  free(sink);
}

// EXPECT: stack=posix<main$ alloc_calls=1 alloc_bytes=100 live_calls=0
NOINLINE static void posix() {
  void *block;
  checkAndFree(posix_memalign(&block, 64, 100) ? nullptr : block, 64, 100);
}
// EXPECT: stack=standard<main$ alloc_calls=1 alloc_bytes=384 live_calls=0
NOINLINE static void standard() {
  checkAndFree(aligned_alloc(128, 384), 128, 384);
}
// EXPECT: stack=obsolete<main$ alloc_calls=3 alloc_bytes=66069 live_calls=0
NOINLINE static void obsolete() {
  checkAndFree(memalign(1 << 21, 33), 1 << 21, 33);
  checkAndFree(valloc(500), 4096, 500);
  checkAndFree(pvalloc(65536), 4096, 65536);
}

// EXPECT: type=Tile stack=overAligned<main$ alloc_calls=1 alloc_objects=3 alloc_bytes=1536 live_calls=0
NOINLINE static void overAligned() {
  sink = new Tile[3];
  if (reinterpret_cast<uintptr_t>(sink) % 256)
    exit(2);
  delete[] static_cast<Tile *>(sink);
}

// EXPECT: stack=empty<main$ alloc_calls=3 alloc_bytes=0 free_calls=3
NOINLINE static void empty() {
  checkAndFree(malloc(0), 1, 0);
  checkAndFree(calloc(0, 8), 1, 0);
  sink = operator new(0);
  operator delete(sink);
}

// EXPECT: stack=huge<main$ alloc_calls=1 alloc_bytes=4294967396 free_bytes=4294967396 peak_bytes=4294967396
NOINLINE static void huge() {
  checkAndFree(malloc((1ul << 32) + 100), 16, (1ul << 32) + 100);
} // never touched

int main() {
  posix();
  standard();
  obsolete();
  overAligned();
  empty();
  huge();
}
