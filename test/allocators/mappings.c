// Mappings count in an allocator of their own, at any sampling rate.
//
// RUN: %plain_cc -O2 -DLIBRARY -shared -fPIC %s -o %t.so
// RUN: %profile_test -O0 %t.so
// RUN: %profile_test -O2 %t.so -D_FILE_OFFSET_BITS=64
// RUN: %profile_test -O2 %t.so -ltcmalloc
// RUN: %fresh_folder
// RUN: %cc -O2 %s %t.so -o prog
// RUN: MEMPROF_SAMPLE=100m ./prog
// RUN: %expect %s profiles

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// A whole number of pages on any machine.
#define UNIT 65536L
#define RW (PROT_READ | PROT_WRITE)
#define OWN (MAP_PRIVATE | MAP_ANONYMOUS)

void *table_alloc(size_t bytes);

#ifdef LIBRARY
void *table_alloc(size_t bytes) {
  return mmap(NULL, 4 * bytes, RW, OWN, -1, 0);
}
#else
typedef struct Slot {
  long key, value;
} Slot;

char *volatile at;
volatile size_t slots = 1000;

void holes(void) {
  // EXPECT: allocator=mmap stack=holes:@+1<main$ alloc_bytes=655360 live_calls=1 live_bytes=262144
  at = mmap(NULL, 10 * UNIT, RW, OWN, -1, 0);
  munmap(at, UNIT);
  munmap(at + 9 * UNIT, UNIT);
  munmap(at + 4 * UNIT, UNIT);
  munmap(at + 3 * UNIT, 3 * UNIT);
  // EXPECT: allocator=mmap stack=holes:@+1<main$ live_calls=1 live_bytes=131072
  mmap(at + 5 * UNIT, 2 * UNIT, RW, OWN | MAP_FIXED, -1, 0);

  // The call is freed with the last piece.
  // EXPECT: allocator=mmap stack=holes:@+1<main$ alloc_calls=1 free_calls=1 live_bytes=0
  at = mmap(NULL, 3 * UNIT, RW, OWN, -1, 0);
  munmap(at + UNIT, UNIT);
  munmap(at, 3 * UNIT);
}

void kinds(const char *program) {
  // EXPECT: allocator=mmap label=mapping:anonymous type=Slot in=kinds:@+1 alloc_objects=1000 live_bytes=0
  Slot *table = mmap(NULL, slots * sizeof(Slot), RW, OWN, -1, 0);
  // The kernel takes whole pages.
  munmap(table, slots * sizeof(Slot) - 100);
  // EXPECT: allocator=mmap label=mapping:reserved in=kinds:@+1 live_bytes=65536
  at = mmap(NULL, UNIT, PROT_NONE, OWN, -1, 0);
  // EXPECT: allocator=mmap label=mapping:file in=kinds:@+1 alloc_bytes=100 live_calls=0
  at = mmap(NULL, 100, PROT_READ, MAP_SHARED, open(program, O_RDONLY), 0);
  // EXPECT: allocator=mmap label=mapping:file in=kinds:@+1 live_calls=1 live_bytes=1048576
  at = mremap(at, 100, 16 * UNIT, MREMAP_MAYMOVE);
  // EXPECT: allocator=mmap in=kinds:@+1 alloc_bytes=65536 live_calls=0
  const long raw = syscall(SYS_mmap, NULL, UNIT, RW, OWN, -1, 0);
  syscall(SYS_munmap, raw, UNIT);
  // A library's chunk is not what it was asked for.
  // EXPECT: allocator=mmap type=? stack=table_alloc<kinds:@+1<main$ live_bytes=64000
  at = table_alloc(slots * sizeof(Slot));
}

int failures(void) {
  // EXPECT: allocator=mmap in=failures alloc_calls=1 live_bytes=131072
  at = mmap(NULL, 2 * UNIT, RW, OWN, -1, 0);
  return mmap(NULL, 0, RW, OWN, -1, 0) != MAP_FAILED || errno != EINVAL ||
         munmap(at + 1, UNIT) != -1 ||
         mremap(at, UNIT, 2 * UNIT, 0) != MAP_FAILED || errno != ENOMEM;
}

int main(int argc, char **argv) {
  holes();
  kinds(argv[argc - 1]);
  const int failed = failures();
  if (fork() == 0) {
    // Its parent's mapping is not its own to free.
    munmap(at, 2 * UNIT);
    // EXPECT: allocator=mmap in=main:@+1 alloc_calls=1 live_bytes=65536
    at = mmap(NULL, UNIT, RW, OWN, -1, 0);
    exit(0);
  }
  int status = 0;
  wait(&status);
  // EXPECT: allocator=mmap alloc_calls=11
  return failed || status;
}
#endif
