// An object that was not rebuilt takes blocks from the allocator beside it. The
// runtime cannot see that, but says so when rebuilt code has freed 256 of them.
//
// RUN: %plain_cc -O2 -DPREBUILT -c %s -o %t.o
// RUN: %cc -O2 %s %t.o -l:libjemalloc.a -lm -o %t
// RUN: %run %t 255 2>&1 | count 0
// RUN: %memprof check %t.mprof --max-peak 1M
// RUN: %run %t 256 2>&1 | FileCheck %s
// CHECK: memprof: free was given blocks that were made unseen
// RUN: not %memprof check %t.mprof --max-peak 1M
// Nor does sampling leave blocks that look so.
// RUN: %run MEMPROF_SAMPLE=1m %t 1000 2>&1 | count 0

#include <stdlib.h>

void *make(void);

#ifdef PREBUILT
void *make(void) { return malloc(1000); }
#else
void *volatile sink;

int main(int argc, char **argv) {
  free(sink = malloc(8));
  void *blocks[1000];
  const int count = atoi(argv[argc - 1]);
  for (int i = 0; i < count; ++i)
    blocks[i] = make();
  for (int i = 0; i < count; ++i)
    free(blocks[i]);
}
#endif
