// A suppression names the library that made a block, even one with no rebuilt
// code on its stack.
//
// RUN: %fresh_folder
// RUN: %plain_cc -O0 -DLIBRARY -shared -fPIC %s -o libearly.so
// RUN: %cc %s -L. -Wl,--no-as-needed -learly -Wl,-rpath,$PWD -o prog
// RUN: %memprof run -o run.mprof -- ./prog 2>&1 | FileCheck %s --check-prefix=NOTE
// RUN: not %memprof leaks run.mprof | FileCheck %s
// RUN: echo leak:libother.so > other.txt && not %memprof leaks run.mprof --suppressions other.txt
// RUN: echo leak:libearly.so > early.txt && %memprof leaks run.mprof --suppressions early.txt

// NOTE: no rebuilt code allocated
// CHECK: libearly.so
#include <stdlib.h>

#ifdef LIBRARY
static void *volatile kept;
__attribute__((constructor)) static void start(void) {
  for (int i = 0; i < 10; ++i)
    kept = malloc(8);
}
#else
int main(void) {}
#endif
