// Neither the report of `run` nor a merge replaces a process's profile.
//
// RUN: rm -rf %t && mkdir -p %t/sub && cd %t && %cc %s -o app
// RUN: ln -s sub alias && ln -s sub/p dangling
//
// Where the clash is known beforehand, the program does not start.
// RUN: refused() { \
// RUN:   %exits 2 %memprof run "$@" -- ./app < /dev/null > out 2> errors; \
// RUN:   test ! -s out; \
// RUN:   grep 'would replace the profile' errors; }
// RUN: refused -o p --report p
// RUN: refused -o %t/sub/../p --report ./p
// RUN: refused -o alias/p --report dangling
// RUN: refused -o '%''e-100%%%%' --report app-100%%
// RUN: MEMPROF_OUTPUT=p refused --report p
// RUN: MEMPROF_OUTPUT=older ./app < /dev/null && cp older before
// RUN: refused --report older
// RUN: cmp older before
//
// Where it is not, both the profile and the report survive.
// RUN: %memprof run -o p --report late -- sh -c './app && ln p.* late' < /dev/null 2> errors
// RUN: FileCheck %s < errors && %expect %s late
// CHECK: late has become a profile
// CHECK: {{ }}long
//
// Names that only look alike are fine, and so are devices.
// RUN: %memprof run -o 'q.%''e' --report q.txt -- ./app < /dev/null && grep -w long q.txt
// RUN: %memprof run -o /dev/null --report /dev/null -- ./app < /dev/null | grep ran
//
// RUN: mkfifo input output
// RUN: MEMPROF_OUTPUT=live ./app < input > output &
// RUN: exec 3> input && read -r line < output
// RUN: %exits 2 %memprof merge older -o live 2>&1 | grep 'profile of a running process'
// RUN: exec 3>&- && wait $! && %expect %s live

#include <stdlib.h>
#include <unistd.h>

int main(void) {
  // EXPECT: type=long alloc_calls=1 finished=1
  long *Block = malloc(sizeof(long));
  write(STDOUT_FILENO, "ran\n", 4);
  read(STDIN_FILENO, Block, 1);
  free(Block);
}
