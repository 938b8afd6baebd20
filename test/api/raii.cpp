// The C++ API: regions, labels carried to another thread, and a pmr pool. With
// MEMPROF_DISABLE it needs no library.
//
// RUN: %profile_test -O2 -std=c++17 -pthread
// RUN: %plain_cxx -std=c++17 -Wall -Wextra -Werror -I%include -DMEMPROF_DISABLE %s -o %t.disabled
// RUN: %t.disabled

#include <memprof/memprof.hpp>

#include <thread>
#include <vector>

struct Reply {
  long id;
};
struct Token {
  long start, length;
};
void *volatile sink;

int main() {
  {
    memprof::Region serve("serve");
    memprof::Labels tenant("tenant", "blue");
    std::thread([labels = memprof::Labels::current()] {
      memprof::Labels carried(labels);
      memprof::Region reply("reply");
      // EXPECT: type=Reply label=tenant:blue label=region:serve/reply alloc_calls=1
      sink = new Reply;
    }).join();
  }
  // EXPECT: type=Reply label=tenant:blue alloc_calls=1
  // EXPECT: type=Reply alloc_calls=2
  sink = new Reply;

  std::pmr::monotonic_buffer_resource buffer;
  memprof::ArenaResource parser("parser", &buffer);
  // EXPECT: allocator=parser type=Token alloc_calls=1 alloc_objects=100 live_calls=0 peak_bytes=1600
  // EXPECT: type=Token alloc_calls=0
  std::pmr::vector<Token> tokens(100, &parser);

#ifndef MEMPROF_DISABLE
  uint64_t live = 0;
  for (const memprof_record &record : memprof::Records())
    if (strcmp(record.allocator, "heap") == 0)
      live += record.inuse_bytes;
  return live != memprof::stats().heap_alloc;
#endif
}
