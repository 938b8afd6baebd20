// The program defines the malloc family itself, in the same file or in a library
// that hides it. Its functions call each other, and map their memory.
//
// RUN: %profile_test -O0 -DALLOCATOR -DUSER -DMAIN
// RUN: %profile_test -O2 -DALLOCATOR -DUSER -DMAIN
// RUN: echo '{ global: work; local: *; };' > %t.map
// RUN: %cc -O2 -DALLOCATOR -DUSER -shared -fPIC -fno-semantic-interposition %s -Wl,--version-script=%t.map -o %t.so
// RUN: %profile_test -O2 -DMAIN %t.so

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define MAP(bytes)                                                             \
  mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)

void work(void);

#ifdef ALLOCATOR
static char *next;

void *malloc(size_t bytes) {
  if (!next)
    next = MAP(1 << 20);
  const size_t room = (bytes + 15) & ~(size_t)15;
  next += room;
  return next - room;
}
void free(void *block) { (void)block; }
void *calloc(size_t count, size_t each) { return malloc(count * each); }
void *realloc(void *old, size_t bytes) {
  void *block = malloc(bytes);
  if (old)
    memmove(block, old, bytes);
  free(old);
  return block;
}
void *aligned_alloc(size_t alignment, size_t bytes) {
  return (void *)(((uintptr_t)malloc(bytes + alignment) | (alignment - 1)) + 1);
}
#endif

#ifdef USER
typedef struct Pair {
  long first, second;
} Pair;
void *volatile pairs[100], *volatile sink;

void work(void) {
  // Unlike glibc's, these lie 16 bytes apart.
  for (int i = 0; i < 100; ++i)
    // EXPECT: type=Pair stack=work:@+1<main$ alloc_calls=100 live_calls=50
    pairs[i] = calloc(1, sizeof(Pair));
  for (int i = 0; i < 100; i += 2)
    free(pairs[i]);
  // EXPECT: type=Pair stack=work:@+1<main$ alloc_bytes=160 live_calls=0
  sink = aligned_alloc(256, 10 * sizeof(Pair));
  // EXPECT: type=Pair stack=work:@+1<main$ alloc_calls=1 live_bytes=320
  sink = realloc(sink, 20 * sizeof(Pair));
  // EXPECT: in=work alloc_calls=102
  // EXPECT: allocator=mmap alloc_calls=1 alloc_bytes=8192
  sink = MAP(8192);
}
#endif

#ifdef MAIN
int main(void) { work(); }
#endif
