// A daemon that can make no profile says so in the first process's, though the
// process between them is gone, and its unused profile with it.
//
// RUN: %fresh_folder && %cc %s -o prog && ./prog | cat
// RUN: ls profiles | count 1
// RUN: not %memprof check profiles --max-peak 1G 2>&1 | FileCheck %s
// CHECK: a forked child could not write its profile

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

void *volatile sink;

int main(void) {
  int firstAlive[2];
  if (pipe(firstAlive))
    return 1;
  if (fork() != 0)
    return wait(NULL) < 0;
  close(firstAlive[1]);
  setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0});
  if (fork() != 0)
    _exit(0);
  char byte;
  if (read(firstAlive[0], &byte, 1) == 0)
    sink = malloc(1000);
}
