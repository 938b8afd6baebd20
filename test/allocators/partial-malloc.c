// The program's malloc family lacks `aligned_alloc`, and its `free` and `realloc`
// pass that function's blocks on to libc by another name.
//
// RUN: %profile_test -O2 -fno-builtin

#include <stdlib.h>

void *__libc_malloc(size_t), *__libc_realloc(void *, size_t);
void __libc_free(void *);

void *malloc(size_t bytes) { return __libc_malloc(bytes); }
void *realloc(void *old, size_t bytes) { return __libc_realloc(old, bytes); }
void free(void *block) { __libc_free(block); }

int main(void) {
  for (int i = 0; i < 300; ++i) {
    // EXPECT: in=main alloc_calls=900 live_calls=0
    free(aligned_alloc(64, 1024));
    free(realloc(aligned_alloc(64, 1024), 2048));
  }
}
