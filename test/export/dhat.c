// DHAT's viewer starts with the types, and shows true maxima and lifetimes.
//
// REQUIRES: readers
// RUN: %cc -O0 %s -o %t && %run %t
// RUN: %memprof export --format dhat %t.mprof -o %t.json
// RUN: node %S/Inputs/dhat_check.js --strict %t.json | FileCheck %s

#include <stdlib.h>
#include <unistd.h>

struct Page {
  char bytes[1000];
};

static void *volatile sink;

// CHECK:      Mode: heap{{$}}
// CHECK:      Total: 7,000 bytes {{.*}} in 6 blocks
// CHECK-NEXT: At t-gmax: 3,000 bytes {{.*}} in 3 blocks
// CHECK-NEXT: At t-end: 1,000 bytes {{.*}} in 1 blocks
int main(void) {
  // Each of these lives for at least 100 ms.
  // CHECK:      Total: 4,000 bytes {{.*}} in 4 blocks
  // CHECK:      #1: [Page]
  // CHECK:      Total: 3,000 bytes {{.*}} avg lifetime {{[0-9,]{7,}[.0-9]*}} µs
  // CHECK-NEXT: Max: 3,000 bytes in 3 blocks
  // CHECK:      #2: main ({{.*}}dhat.c:[[#@LINE+3]])
  struct Page *pages[3];
  for (int i = 0; i < 3; ++i)
    pages[i] = malloc(sizeof(struct Page));
  usleep(100000);
  for (int i = 0; i < 3; ++i)
    free(pages[i]);

  // One site with two sizes never holds their sum.
  // CHECK:      Total: 3,000 bytes {{.*}} in 2 blocks
  // CHECK:      #1: [unknown type]
  // CHECK-NEXT: #2: main ({{.*}}dhat.c:[[#@LINE+6]])
  // CHECK:      Max: 2,000 bytes in 1 blocks
  // CHECK:      #3: [blocks of 1793 to 2048 bytes]
  // CHECK:      Max: 1,000 bytes in 1 blocks
  // CHECK:      #3: [blocks of 897 to 1024 bytes]
  for (size_t size = 1000; size <= 2000; size += 1000) {
    sink = malloc(size);
    free(sink);
  }

  sink = malloc(sizeof(struct Page));
}
