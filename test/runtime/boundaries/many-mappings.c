// `mlockall` locks each of the program's mappings, though their list is longer
// than the runtime's first buffer of 64 KiB.
//
// RUN: %cc %s -o %t && %run %t && %expect %s %t.mprof

#define _GNU_SOURCE
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MAPPINGS = 300, NOBODY = 65534 };
void *volatile sink;

int main(void) {
  // EXPECT: type=long alloc_calls=1
  sink = malloc(sizeof(long));
  char name[241] = {0};
  memset(name, 'm', sizeof name - 1);
  const int file = memfd_create(name, 0);
  // Root may pass the limit, and would need no list.
  const struct rlimit usual = {8 << 20, 8 << 20};
  if (ftruncate(file, 1) || setrlimit(RLIMIT_MEMLOCK, &usual) ||
      (geteuid() == 0 && setuid(NOBODY)))
    return 1;

  void *pages[MAPPINGS];
  for (int i = 0; i < MAPPINGS; ++i)
    pages[i] = mmap(NULL, 1, PROT_READ, MAP_SHARED, file, 0);
  if (mlockall(MCL_CURRENT))
    return 2;
  // A page that is locked cannot be discarded.
  for (int i = 0; i < MAPPINGS; ++i)
    if (madvise(pages[i], 1, MADV_DONTNEED) == 0)
      return 3;
}
