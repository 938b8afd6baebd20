// A pmr container's elements are typed in an arena and on the default resource.
// The buffers that another resource cuts up are not.
//
// RUN: %profile_test -O0 -std=c++17
// RUN: %profile_test -O2 -std=c++17

#include <memprof/memprof.hpp>

#include <list>
#include <memory_resource>
#include <string>
#include <vector>

struct Trade {
  long id, price;
};

void *volatile sink;
static volatile std::size_t ten = 10;

static void onTheHeap() {
  // EXPECT: type=Trade in=onTheHeap:@+1 alloc_objects=10
  std::pmr::vector<Trade> vector(ten);
  sink = vector.data();
  // EXPECT: type=char in=onTheHeap:@+1 alloc_bytes=101
  std::pmr::string text(10 * ten, 'x');
  sink = text.data();
}

// EXPECT: type_like=*Trade* in=inBuffers alloc_calls=0
static void inBuffers() {
  std::pmr::monotonic_buffer_resource buffers(64);
  memprof::ArenaResource book("book", &buffers);
  // EXPECT: allocator=book type=Trade in=inBuffers:@+1 alloc_objects=10
  std::pmr::vector<Trade> vector(ten, &book);
  sink = vector.data();
  // EXPECT: allocator=book type_like=*node<Trade* in=inBuffers:@+1 alloc_calls=10
  std::pmr::list<Trade> list(ten, &book);
  sink = &list;
}

int main() {
  onTheHeap();
  inBuffers();
}
