// `mlockall` locks the program's memory and none of the runtime's, so a program
// that fits the usual limit still does. A user namespace takes away root's
// right to pass the limit.
//
// REQUIRES: namespaces
// RUN: %fresh_folder && %cc -O2 %s -o prog && ulimit -l 8192
// RUN: for flags in 1 2 3 7; do \
// RUN:   rm -f profiles/*; unshare --user --map-root-user ./prog $flags; \
// RUN:   %expect %s profiles; \
// RUN: done
//
// A program that does not fit is refused, as it is without the runtime.
// RUN: not unshare --user --map-root-user ./prog 1 large 2>&1 | FileCheck %s
// CHECK: mlockall: Cannot allocate memory

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

void *volatile sink;

static long lockedKiB(void) {
  FILE *status = fopen("/proc/self/status", "r");
  long locked = 0;
  for (char line[256]; fgets(line, sizeof line, status);)
    sscanf(line, "VmLck: %ld", &locked);
  fclose(status);
  return locked;
}

int main(int argc, char **argv) {
  if (argc > 2)
    sink = malloc(9 << 20);
  if (mlockall(atoi(argv[1])))
    return perror("mlockall"), 1;
  // EXPECT: type=long alloc_calls=20 live_bytes=3200000
  for (int i = 0; i < 20; ++i)
    if (!(sink = malloc(20000 * sizeof(long))))
      return 2;
  if (fork() == 0)
    _exit(0);
  wait(NULL);
  return lockedKiB() < (atoi(argv[1]) & MCL_FUTURE ? 3000 : 1000);
}
