// No process of a run overwrites another's profile, whatever folder it moves to
// and whatever environment it passes on; the next run starts afresh.
//
// RUN: %fresh_folder && %cc -O2 %s -o prog && mkdir elsewhere
// RUN: MEMPROF_OUTPUT=profiles/one.mprof ./prog first
// RUN: ls profiles | FileCheck %s --match-full-lines
// RUN: %expect %s profiles
// CHECK: one.mprof
// CHECK-NEXT: one.mprof.1
// CHECK-NEXT: one.mprof.{{[0-9]+}}
// CHECK-NOT: {{.+}}
// EXPECT: type=Mark alloc_calls=3 profiles=3 finished=2

// RUN: rm profiles/* && export MEMPROF_OUTPUT=profiles/%%e-100%%%%.mprof
// RUN: ./prog && ./prog && test "$(ls profiles)" = prog-100%%.mprof
// RUN: test "$(stat -c %%a profiles/*)" = 600
// RUN: env -u MEMPROF_OUTPUT ./prog && ls memprof.prog.[0-9]*.mprof

#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

struct Mark {
  long id;
};
void *volatile sink;

static void mark(void) { sink = malloc(sizeof(struct Mark)); }

int main(int argc, char **argv) {
  mark();
  if (argc == 1)
    return 0;
  // This runs no fork handlers.
  if (_Fork() == 0) {
    if (chdir("elsewhere") == 0)
      mark();
    exit(0);
  }
  wait(NULL);
  char *bare[] = {"MEMPROF_OUTPUT=profiles/one.mprof", NULL};
  execle(argv[0], argv[0], NULL, bare);
  return 1;
}
