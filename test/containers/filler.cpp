// A block of alignment filler is named by what it is for.
//
// RUN: %profile_test -O0 -std=c++20 -w
// RUN: %profile_test -O2 -std=c++20 -w

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <type_traits>
#include <vector>

struct Order {
  long id, price, volume, time;
};
struct Rush : Order {
  long fee;
};
template <std::size_t N> struct alignas(N) Unit {};
using Raw = std::aligned_storage_t<sizeof(Order), alignof(Order)>;
struct alignas(16) Digest {
  unsigned char bytes[32];
};

void *volatile sink;
static volatile std::size_t ten = 10;

template <class Filler> void *units(std::size_t bytes) {
  return std::allocator<Filler>().allocate((bytes + sizeof(Filler) - 1) /
                                           sizeof(Filler));
}
void *(*volatile unseen)(std::size_t) = units<Unit<8>>;

static void casts() {
  // EXPECT: type=Order in=casts:@+1 alloc_calls=1 alloc_objects=10
  sink = static_cast<Order *>(units<Unit<8>>(ten * sizeof(Order)));
  // EXPECT: type=Order in=casts:@+1 alloc_calls=1 alloc_objects=10
  sink = static_cast<Order *>(unseen(ten * 32));
  // EXPECT: type=Order in=casts:@+1 alloc_calls=1 alloc_objects=10
  sink = units<std::max_align_t>(ten * sizeof(Order));
  // EXPECT: type=Rush in=casts:@+1 alloc_objects=1 alloc_bytes=48
  sink = static_cast<Order *>(units<Unit<16>>(sizeof(Rush)));
  // EXPECT: type=Order in=casts:@+1 alloc_calls=1 alloc_objects=10
  sink = reinterpret_cast<Order *>(new Raw[ten]);
  // EXPECT: type=Order in=casts:@+1 alloc_calls=1 alloc_objects=1
  sink = new (new Raw) Order;
  // EXPECT: type=Order in=casts:@+1 alloc_calls=1 alloc_objects=10
  sink = static_cast<Order *>(std::malloc(ten * sizeof(Raw)));
  // EXPECT: type=double in=casts:@+1 alloc_calls=1 alloc_objects=20
  sink = reinterpret_cast<double *>(std::allocator<Unit<16>>().allocate(ten));
  // EXPECT: type=Order in=casts:@+1 alloc_calls=1 alloc_objects=10
  sink = reinterpret_cast<Order *>(new Digest[ten]);
}

static void unchanged() {
  // EXPECT: type=Unit<8> in=unchanged:@+1 alloc_calls=1
  sink = units<Unit<8>>(ten);
  // EXPECT: type=Unit<8> in=unchanged:@+1 alloc_calls=1
  sink = reinterpret_cast<Order *>(new Unit<8>[ten]);
  // EXPECT: type=Digest in=unchanged:@+1 alloc_calls=1
  sink = reinterpret_cast<long *>(new Digest);
  // EXPECT: type=Rush in=unchanged:@+1 alloc_calls=1
  sink = reinterpret_cast<Order *>(new Rush[4]);
  // EXPECT: type=Unit<8> in=unchanged:@+1 alloc_calls=1
  sink = (new std::vector<Unit<8>>(ten))->data();
}

template <class T> struct Table {
  explicit Table(std::size_t count) {
    control = static_cast<char *>(units<Unit<8>>(count + count * sizeof(T)));
    slots = reinterpret_cast<T *>(control + count);
  }
  char *control;
  T *slots;
};

template <class T> struct Slab {
  explicit Slab(std::size_t count) : cells(new Cell[count]) {}
  using Cell = std::aligned_storage_t<sizeof(T), alignof(T)>;
  Cell *cells;
};

struct Digests {
  explicit Digests(std::size_t count) : all(new Digest[count]) {}
  Digest *all;
};

// Its chunk is for all its callers, not only the first.
struct Pool {
  void *take(std::size_t bytes) {
    Unit<8> *chunk = new Unit<8>[4096 + bytes];
    latest = chunk;
    return chunk;
  }
  void *latest;
};

int main() {
  // EXPECT: "type=Pool storage" in=main:@+1 alloc_calls=1
  sink = static_cast<Order *>(Pool().take(sizeof(Order)));
  casts();
  unchanged();
  // EXPECT: "type=Table<Order> storage" alloc_calls=1 alloc_objects=1 alloc_bytes=264
  sink = Table<Order>(8).control;
  // EXPECT: "type=Table<Rush> storage" alloc_calls=1
  sink = Table<Rush>(8).control;
  // EXPECT: "type=Slab<Order> storage" alloc_calls=1 alloc_bytes=320
  sink = Slab<Order>(ten).cells;
  // EXPECT: type=Digest in=Digests alloc_calls=1 alloc_objects=10
  sink = Digests(ten).all;
}
