// A type-aware operator new takes the size second.
//
// RUN: %profile_test -O0 -std=c++2c -w
// RUN: %profile_test -O2 -std=c++2c -w

#include <new>
#include <stdlib.h>
#include <type_traits>

struct Node {
  long words[3];
};
void *volatile sink;

// Older compilers have only the usual form, which gives the same records.
#if __clang_major__ >= 21
[[gnu::noinline]] void *operator new(std::type_identity<Node>, size_t bytes,
                                     std::align_val_t) {
  return malloc(bytes);
}
void operator delete(std::type_identity<Node>, void *, size_t,
                     std::align_val_t) {}
#endif

int main() {
  // EXPECT: type=Node in=main:@+1 alloc_calls=1 alloc_bytes=24
  sink = new Node;
}
