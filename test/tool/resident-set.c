// A program with an allocator of its own is told so, and one that only has very
// many tiny blocks is not.
//
// RUN: %cc -O1 %s -o %t
// RUN: %run %t sbrk && %memprof check %t.mprof --max-peak 1M | FileCheck %s
// CHECK: note: {{6[0-9.]+}} MiB of the {{.*}} resident is unexplained
// CHECK: ok bytes at the peak
//
// RUN: %run %t && %memprof report %t.mprof | FileCheck %s --check-prefix=QUIET --implicit-check-not=unexplained
// RUN: env MEMPROF_SAMPLE=64k %run %t && %memprof report %t.mprof | FileCheck %s --check-prefix=QUIET --implicit-check-not=unexplained
// QUIET: Resident {{[0-9][0-9][0-9.]+}} MiB
//
// A forked child holds its parent's pages, and has no records of them.
// RUN: rm -f %t.mprof*; %run %t sbrk fork
// RUN: %memprof report %t.mprof.* | FileCheck %s --check-prefix=QUIET --implicit-check-not=unexplained

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void *volatile Sink;

int main(int Count, char **Arguments) {
  if (Count > 1) {
    Sink = memset(sbrk(64 << 20), 1, 64 << 20);
    if (Count > 2 && fork() == 0)
      Sink = malloc(1);
    wait(NULL);
    return 0;
  }
  for (int Block = 0; Block < 2000000; ++Block)
    Sink = malloc(1);
}
