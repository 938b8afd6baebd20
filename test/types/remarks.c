// Remarks name each site's type, or say why it has none.
//
// RUN: %cc -O2 -Rpass=mprof -Rpass-missed=mprof -fno-caret-diagnostics -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %cc -O2 -c %s -o %t.o 2>&1 | count 0

#include <stdlib.h>

struct A {
  long x;
};
struct B {
  int x;
};
struct Opaque;

void *volatile sink;

void *xalloc(size_t bytes) {
  // CHECK: remarks.c:[[#@LINE+1]]:{{.*}} no type: this is a wrapper
  return malloc(bytes);
}

void sites(size_t n) {
  // CHECK: remarks.c:[[#@LINE+1]]:{{.*}} a block from here has type 'A'
  sink = xalloc(n * sizeof(struct A));
  // CHECK: remarks.c:[[#@LINE+1]]:{{.*}} no typed pointer keeps it
  sink = xalloc(n);
  // CHECK: remarks.c:[[#@LINE+1]]:{{.*}} sizeof of different types
  sink = malloc(n ? sizeof(struct A) : sizeof(struct B));
  // CHECK: remarks.c:[[#@LINE+1]]:{{.*}} no pointer picks one of the sizeofs
  sink = malloc(sizeof(struct A) + sizeof(struct B));
  // CHECK: remarks.c:[[#@LINE+1]]:{{.*}} type is incomplete
  sink = (struct Opaque *)malloc(n);
}
