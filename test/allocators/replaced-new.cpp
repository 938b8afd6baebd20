// A replaced operator new counts its own blocks if it has memory of its own. If
// it wraps malloc or cuts up a heap block, then malloc's blocks count. Either
// way nothing counts twice, in the executable or in a library.
//
// DEFINE: %{how} =
// DEFINE: %{check} = %plain_cxx -O2 %{how} -DOPERATORS -shared -fPIC %s -o %t.so \
// DEFINE:   && %cxx -O2 -DMAIN %s %t.so -o %t.library \
// DEFINE:   && %cxx -O2 %{how} -DOPERATORS -DMAIN %s -o %t.own \
// DEFINE:   && %run %t.library > %t.out && %run %t.own | diff - %t.out \
// DEFINE:   && cat %t.out
// REDEFINE: %{how} = -DMAPS
// RUN: %{check} | grep -x '100 blocks, 4800 bytes, 50 live'
// What it gets from malloc for itself does not make it a wrapper under sampling.
// RUN: %cxx -O2 -DMAPS -DDESCRIBES -DOPERATORS -DMAIN %s -o %t.own
// RUN: %run MEMPROF_SAMPLE=2 %t.own | grep -x '101 blocks, 14800 bytes, 51 live'
// Nor does a wrapper count twice for what it gets afterwards.
// RUN: for more in 3 4; do \
// RUN:   %cxx -O2 -DWRAPS -DMORE=$more -DOPERATORS -DMAIN %s -o %t.own; \
// RUN:   %run %t.own | grep "^$((100 + 100 * more)) blocks"; \
// RUN: done
// REDEFINE: %{how} = -DWRAPS
// RUN: %{check} | grep -x '100 blocks, 6400 bytes, 50 live'
// REDEFINE: %{how} = -DCARVES
// RUN: %{check} | grep -x '1 blocks, 1048576 bytes, 1 live'
// Sampling, too, does not take the blocks of a chunk for more.
// RUN: %run MEMPROF_SAMPLE=4k %t.own | grep -x '1 blocks, 1048576 bytes, 1 live'

#include <cstdio>
#include <cstdlib>
#include <new>
#include <sys/mman.h>

#ifdef OPERATORS
static void *volatile kept;

void *operator new(size_t bytes) {
  if (bytes > 1000)
    throw std::bad_alloc();
#ifdef WRAPS
  char *block = static_cast<char *>(malloc(bytes + 16));
#ifdef MORE
  for (int i = 0; i < MORE; ++i)
    free(kept = malloc(1));
#endif
  return block + 16;
#else
  static char *next;
#ifdef DESCRIBES
  if (!next)
    kept = malloc(10000);
#endif
#ifdef MAPS
  if (!next)
    next = static_cast<char *>(mmap(nullptr, 1 << 20, PROT_READ | PROT_WRITE,
                                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
#else
  if (!next)
    next = static_cast<char *>(malloc(1 << 20));
#endif
  next += bytes;
  return next - bytes;
#endif
}

void operator delete([[maybe_unused]] void *block) noexcept {
#ifdef WRAPS
  free(static_cast<char *>(block) - 16);
#endif
}
#endif

#ifdef MAIN
#include <memprof/memprof.h>

struct Row {
  long cells[6];
};
void *volatile sink;

int main() {
  try {
    sink = new Row[100];
  } catch (const std::bad_alloc &) {
    sink = nullptr;
  }
  memprof_stats before, after;
  memprof_read_stats(&before);
  for (int i = 0; i < 100; ++i) {
    sink = new Row;
    if (i % 2 == 0)
      delete static_cast<Row *>(sink);
  }
  memprof_read_stats(&after);
  printf("%lu blocks, %lu bytes, %lu live\n", after.mallocs - before.mallocs,
         after.total_alloc - before.total_alloc,
         after.heap_objects - before.heap_objects);
}
#endif
