// Remarks name each site's type, or say why it has none.
//
// RUN: %cc -O2 -Rpass-missed=mprof -fno-caret-diagnostics -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %cc -O2 -Rpass=mprof -fno-caret-diagnostics -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=TYPED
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

void *elsewhere(size_t bytes);
struct A *find(void);
static void *chunk(size_t bytes) { return malloc(4096); }

void sites(size_t n) {
  // TYPED: remarks.c:[[#@LINE+1]]:{{.*}} a block from here has type 'A'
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

void promises(size_t n) {
  // TYPED-NEXT: remarks.c:[[#@LINE+1]]:{{.*}} may be 'A': only if the callee
  sink = elsewhere(sizeof(struct A));
  // TYPED-NEXT: remarks.c:[[#@LINE+1]]:{{.*}} may be 'A': only if the callee
  sink = chunk(sizeof(struct A));
  // TYPED-NEXT: remarks.c:[[#@LINE+1]]:{{.*}} may be 'A': only if its size
  sink = (struct A *)malloc(n);
  // TYPED-NEXT: remarks.c:[[#@LINE+1]]:{{.*}} may be 'A': only if its size
  sink = (struct A *)malloc(12);
  // TYPED-NEXT: remarks.c:[[#@LINE+1]]:{{.*}} has type 'A'
  sink = (struct A *)malloc(16);
  // TYPED-NOT: remark:
  sink = find();
}
