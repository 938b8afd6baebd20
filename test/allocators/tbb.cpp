// oneTBB opens its scalable allocator at the first allocation, and finds its
// functions with dlsym. A block counts once, and no other takes its type.
//
// RUN: %profile_test -O0 -ltbb
// RUN: %profile_test -O2 -ltbb -ltbbmalloc -DBY_NAME
// RUN: %profile_test -O2 -ltbb -ltbbmalloc_proxy -ltbbmalloc -DBY_NAME
//
// EXPECT: allocator=mmap records=0

#include <cstdint>
#include <tbb/cache_aligned_allocator.h>
#include <tbb/scalable_allocator.h>

struct Particle {
  double position[4];
};

void *volatile sink;
volatile size_t count = 100;

int main() {
  tbb::cache_aligned_allocator<Particle> aligned;
  // EXPECT: type=Particle alloc_calls=2 alloc_objects=300 live_bytes=6400
  aligned.deallocate(aligned.allocate(count), count);
  try {
    sink = aligned.allocate(SIZE_MAX / 64);
    return 1;
  } catch (const std::bad_alloc &) {
    sink = aligned.allocate(2 * count);
  }
#ifdef BY_NAME
  for (int i = 0; i < 2; ++i)
    sink = scalable_malloc(sizeof(long));
  scalable_free(sink);
#else
  sink = new long;
  delete static_cast<long *>(sink);
  sink = new long;
#endif
  // EXPECT: type=long in=main alloc_calls=2 live_calls=1
}
