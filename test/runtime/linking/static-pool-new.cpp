// A replaced operator new that hands out a static buffer, and malloc after
// that, has each block counted once.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#include <cstdlib>
#include <memprof/memprof.hpp>
#include <new>

struct Small {
  long a;
};
struct Large {
  char bytes[1000];
};
void *volatile sink;
alignas(16) static char pool[4096];
static size_t used;

void *operator new(size_t size) {
  if (size > 64)
    return std::malloc(size);
  used += size;
  return pool + used - size;
}

void operator delete(void *block) noexcept {
  if (block < pool || block >= pool + sizeof pool)
    std::free(block);
}

int main() {
  const memprof::HeapScope heap;
  for (int i = 0; i < 100; ++i) {
    // EXPECT: type=Small stack=main:@+1$ alloc_calls=100 alloc_bytes=800 live_calls=50
    Small *small = new Small;
    sink = small;
    if (i % 2)
      delete small;
  }
  // EXPECT: type=Small in=main:@+1 alloc_calls=1 alloc_objects=3
  sink = new Small[3];
  // EXPECT: type=Large alloc_calls=1 live_bytes=1000
  sink = new Large;
  // EXPECT: in=main alloc_calls=102
  const memprof_usage seen = heap.usage();
  return seen.calls != 102 || seen.live_calls != 52;
}
