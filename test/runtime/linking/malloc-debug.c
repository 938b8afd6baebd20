// glibc's checking allocator has only versioned symbols. The program keeps it,
// for every function.
//
// RUN: %fresh_folder && %cc %s -o prog && export MALLOC_CHECK_=3
// RUN: LD_PRELOAD=libc_malloc_debug.so.0 %memprof run -o run.mprof -- ./prog
// RUN: %expect %s run.mprof
// RUN: %cc %s -lc_malloc_debug -o prog && ./prog && %expect %s profiles

#include <malloc.h>
#include <stdlib.h>

// EXPECT: in=main alloc_calls=6 alloc_bytes=600 live_calls=0
int main(void) {
  void *blocks[] = {malloc(100),           calloc(1, 100),    realloc(0, 100),
                    aligned_alloc(4, 100), memalign(64, 100), NULL};
  if (posix_memalign(&blocks[5], 64, 100))
    return 1;
  for (int i = 0; i < 6; ++i) {
    // The usual allocator rounds this up.
    if (malloc_usable_size(blocks[i]) != 100)
      return 2;
    free(blocks[i]);
  }
}
