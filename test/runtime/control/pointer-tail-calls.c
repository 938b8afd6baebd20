// A loop of sibling calls that returns a block runs in constant space, and a
// wrapper that ends in a tail call still passes its caller's type on.
//
// RUN: %cc -O2 -DOTHER -c %s -o %t.o
// RUN: %profile_test -O2 %t.o

#include <stdlib.h>

void *odd(size_t left, size_t bytes);
void *even(size_t left, size_t bytes);

#ifdef OTHER
void *odd(size_t left, size_t bytes) { return even(left - 1, bytes); }
#else
struct Near {
  long a;
};
void *volatile sink;

__attribute__((noinline)) void *even(size_t left, size_t bytes) {
  return left ? odd(left - 1, bytes) : malloc(bytes);
}

int main(void) {
  // EXPECT: type=Near stack=even<odd<even<main$ alloc_calls=1
  sink = even(2, sizeof(struct Near));
  // EXPECT: in=main:@+1 alloc_calls=1 alloc_bytes=24
  sink = even(50000000, 24);
}
#endif
