// A size carries its type in a wrapper's eighth argument, and not in its ninth.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#include <stdlib.h>

struct Row {
  long key, value;
};
void *volatile sink;

void *eighth(int a, int b, int c, int d, int e, int f, int g, size_t bytes) {
  return malloc(bytes);
}

void *ninth(int a, int b, int c, int d, int e, int f, int g, int h,
            size_t bytes) {
  return malloc(bytes);
}

int main(void) {
  // EXPECT: type=Row in=eighth alloc_objects=3
  sink = eighth(1, 2, 3, 4, 5, 6, 7, 3 * sizeof(struct Row));
  // EXPECT: type=? in=ninth alloc_bytes=48
  sink = ninth(1, 2, 3, 4, 5, 6, 7, 8, 3 * sizeof(struct Row));
}
