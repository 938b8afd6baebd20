// Lifetimes are wall time, and a block that is still live lasts until the end.
//
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: %memprof export --format dhat %t.mprof | %python %S/Inputs/lifetimes.py | FileCheck %s
// CHECK-DAG: held: at least 50 ms each
// CHECK-DAG: many: at least 50 ms each
// CHECK-DAG: leaked: at least 50 ms each

#include <stdlib.h>
#include <unistd.h>

enum { MANY = 100000 };
void *volatile sink, *blocks[MANY];

__attribute__((noinline)) static void *held(void) { return sink = malloc(1); }
__attribute__((noinline)) static void *many(void) { return sink = malloc(2); }
__attribute__((noinline)) static void leaked(void) { sink = malloc(3); }

int main(void) {
  void *one = held();
  leaked();
  for (int i = 0; i < MANY; ++i)
    blocks[i] = many();
  usleep(51000);
  free(one);
  for (int i = 0; i < MANY; ++i)
    free(blocks[i]);
}
