// A pmr container's elements are typed in an arena, and the buffers that hold
// them are not.
//
// RUN: %profile_test -O0 -std=c++17
// RUN: %profile_test -O2 -std=c++17

#include <memprof/memprof.hpp>

#include <list>
#include <memory_resource>
#include <vector>

struct Trade {
  long id, price;
};

void *volatile sink;
static volatile std::size_t ten = 10;

// EXPECT: type_like=*Trade* alloc_calls=0
int main() {
  std::pmr::monotonic_buffer_resource buffers(64);
  memprof::ArenaResource book("book", &buffers);
  // EXPECT: allocator=book type=Trade in=main:@+1 alloc_objects=10
  std::pmr::vector<Trade> vector(ten, &book);
  sink = vector.data();
  // EXPECT: allocator=book type_like=*node<Trade* in=main:@+1 alloc_calls=10
  std::pmr::list<Trade> list(ten, &book);
  sink = &list;
}
