// The program keeps an operator new from an archive or a library, and a malloc
// that the linker wraps.
//
// RUN: %plain_cxx -O2 -DPART -fPIC -c %s -o %t.o
// RUN: rm -f %t.a && llvm-ar rc %t.a %t.o && %plain_cxx -shared %t.o -o %t.so
// RUN: %profile_test -O2 %t.a -Wl,--wrap=calloc
// RUN: %profile_test -O2 %t.so -Wl,--wrap=calloc

#include <cstdlib>

#ifdef PART
extern int news;
void *operator new(size_t size) {
  ++news;
  return std::malloc(size);
}
void operator delete(void *block) noexcept {
  --news;
  std::free(block);
}
#else
struct Item {
  long a, b;
};
void *volatile sink;
volatile int news, callocs;

extern "C" void *__real_calloc(size_t, size_t);
extern "C" void *__wrap_calloc(size_t count, size_t size) {
  callocs = callocs + 1;
  return __real_calloc(count, size);
}

int main() {
  // EXPECT: type=Item stack=main:@+1$ alloc_calls=1 alloc_objects=2 live_bytes=32
  sink = new Item[2];
  // EXPECT: type=Item stack=main:@+1$ alloc_calls=1 live_calls=0
  sink = new Item;
  delete static_cast<Item *>(sink);
  // EXPECT: in=main:@+1 alloc_calls=1 alloc_bytes=48
  sink = std::calloc(3, 16);
  return news != 1 || callocs != 1;
}
#endif
