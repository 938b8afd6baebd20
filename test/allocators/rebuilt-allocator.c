// An allocator that is rebuilt with the program, as Redis's jemalloc is, maps
// memory outside of any allocation too. That is left out, and the program's own
// mapping is not.
//
// RUN: %cc -O2 -DALLOCATOR -c %s -o %t.o
// RUN: %profile_test -O2 %t.o

#include <stddef.h>
#include <sys/mman.h>

#define MAP(bytes)                                                             \
  mmap(NULL, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)

void *je_malloc(size_t bytes);

#ifdef ALLOCATOR
static char *next;
void *je_pages_map(size_t bytes) { return MAP(bytes); }
__attribute__((constructor)) static void start(void) {
  next = je_pages_map(1 << 20);
}
void *je_malloc(size_t bytes) { return (next += bytes) - bytes; }
#else
void *volatile sink;

int main(void) {
  // EXPECT: type=long stack=main:@+1$ alloc_calls=1
  sink = je_malloc(sizeof(long));
  // EXPECT: allocator=mmap alloc_calls=1 alloc_bytes=100
  sink = MAP(100);
}
#endif
