// Over an allocator's archive, what a replaced operator new gets besides its
// block counts too: here its exceptions.
//
// RUN: %profile_test -O2 -l:libjemalloc.a -lm -Wl,--allow-multiple-definition
// RUN: %run %t 2>&1 | count 0

#include <cstdlib>
#include <new>

struct Row {
  long cells[6];
};
void *volatile sink;

void *operator new(size_t bytes) {
  if (bytes > sizeof(Row))
    throw std::bad_alloc();
  return malloc(bytes);
}
void operator delete(void *block) noexcept { free(block); }
void operator delete(void *block, size_t) noexcept { free(block); }

int main() {
  for (int i = 0; i < 300; ++i) {
    // EXPECT: type=Row stack=main:@+1$ alloc_calls=300 live_calls=0
    delete static_cast<Row *>(sink = new Row);
    try {
      // EXPECT: in=main:@+1 alloc_calls=300 live_calls=0
      sink = ::operator new(1000);
    } catch (const std::bad_alloc &) {
      sink = nullptr;
    }
  }
}
