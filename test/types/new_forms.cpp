// Every form of `new` names its type, also through a program's own allocators.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#include <cstdlib>
#include <new>

void *volatile sink;
static volatile std::size_t three = 3;

struct Plain {
  long a, b;
};
struct Twin {
  long a, b;
};
struct Closing {
  ~Closing() { sink = this; }
  int fd;
};
struct alignas(64) Line {
  ~Line() { sink = this; }
  char bytes[64];
};

struct Prefixed {
  static void *operator new(std::size_t bytes) {
    return new char[bytes + 16] + 16;
  }
  static void *operator new[](std::size_t bytes) { return std::malloc(bytes); }
  static void operator delete[](void *block, std::size_t) { std::free(block); }
  long id;
};

struct Source {
  virtual void *obtain(std::size_t bytes) = 0;
};
struct Other {
  virtual void rest() {}
};
struct Heap : Other, Source {
  void *obtain(std::size_t bytes) override { return ::operator new(bytes); }
};
void *operator new(std::size_t bytes, Source &from) {
  return from.obtain(bytes);
}

template <class T> std::size_t bytesFor(std::size_t count) {
  return count * sizeof(T);
}

int main() {
  const std::size_t n = three;
  // EXPECT: type=Closing in=main:@+1 alloc_objects=3 alloc_bytes=20
  sink = new (std::nothrow) Closing[n];
  // EXPECT: type=Line in=main:@+1 alloc_objects=3 alloc_bytes=256
  sink = new Line[n];
  // EXPECT: type=int in=main:@+1 alloc_objects=12
  sink = new int[n][4];
  // EXPECT: type=Prefixed in=main:@+1 alloc_objects=1 alloc_bytes=24
  sink = new Prefixed;
  // EXPECT: type=Prefixed in=main:@+1 alloc_objects=3 alloc_bytes=32
  sink = new Prefixed[n];
  // EXPECT: type=Twin in=main:@+2 alloc_calls=1
  // EXPECT: type=Plain in=main:@+1 alloc_calls=0
  sink = n == 1 ? static_cast<void *>(new Plain) : new Twin;

  Heap heap;
  Source *volatile source = &heap;
  // EXPECT: type=Plain in=main:@+1 alloc_objects=1
  sink = new (*source) Plain;
  void *(*volatile hook)(std::size_t) = [](std::size_t bytes) {
    return std::malloc(bytes);
  };
  // EXPECT: type=Plain in=main:@+1 alloc_objects=3
  sink = hook(bytesFor<Plain>(n));

  // EXPECT: type=Plain in=main:@+1 alloc_objects=1
  sink = new (std::malloc(13 + n)) Plain;
  // EXPECT: type=Plain in=main:@+1 alloc_objects=1
  sink = new (std::malloc(sizeof(Twin))) Plain;
  // EXPECT: type=Plain in=main:@+1 alloc_objects=1
  sink = new (new char[sizeof(Plain)]) Plain;
  // EXPECT: type=Plain in=main:@+1 alloc_objects=3
  sink = reinterpret_cast<Plain *>(new char[n * sizeof(Plain)]);
  // EXPECT: type=char in=main:@+1 alloc_objects=16
  sink = new char[sizeof(Plain)];
  // EXPECT: type=Plain in=main:@+1 alloc_objects=1
  auto *outer = static_cast<Plain *>(std::malloc(sizeof(Plain)));
  sink = new (&outer->a) long;
}
