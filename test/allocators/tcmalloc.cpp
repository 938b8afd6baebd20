// tcmalloc's own functions mix with the standard ones. An exception that leaves
// one does not stop the counting.
//
// RUN: %profile_test -O2 -ltcmalloc
// RUN: %profile_test -O0 -l:libtcmalloc_minimal.a
//
// EXPECT: allocator=mmap records=0

#include <cstdint>
#include <cstdlib>
#include <gperftools/tcmalloc.h>
#include <new>

struct Row {
  long cells[6];
};

void *volatile sink;
volatile size_t huge = SIZE_MAX / 2;

int main() {
  try {
    sink = tc_new(huge);
    return 1;
  } catch (const std::bad_alloc &) {
    sink = nullptr;
  }
  // EXPECT: type=Row stack=main:@+1$ alloc_calls=1 live_calls=0
  sink = tc_malloc(sizeof(Row));
  // EXPECT: type=Row stack=main:@+1$ alloc_objects=4 live_calls=0
  sink = realloc(sink, 4 * sizeof(Row));
  tc_free_sized(sink, 4 * sizeof(Row));
  // EXPECT: type=Row stack=main:@+1$ alloc_calls=1 live_calls=0
  sink = new Row;
  tc_delete(sink);
  // EXPECT: type=Row stack=main:@+1$ alloc_objects=2 live_calls=1
  sink = tc_newarray(2 * sizeof(Row));
}
