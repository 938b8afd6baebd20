// Blocks of one size class from one call each get their own type and count, in
// whatever order their sizes come.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#include <stdlib.h>

struct Row {
  char bytes[24];
};
struct Packet {
  char header[3001];
  char payload[];
};
void *volatile sink;

int main(void) {
  // Each size from 0 to 69,999 comes once.
  for (size_t i = 0; i < 70000; ++i) {
    const size_t bytes = i * 7919 % 70000;
    // 2,916 sizes are multiples of a Row: 1 + 2 + ... + 2,916 objects.
    // EXPECT: type=Row in=main:@+2 alloc_calls=2916 alloc_objects=4252986
    // EXPECT: type=? in=main:@+1 alloc_calls=67084
    struct Row *rows = malloc(bytes);
    free(sink = rows);
    // EXPECT: type=Packet in=main:@+2 alloc_calls=66999 alloc_objects=66999
    // EXPECT: type=? in=main:@+1 alloc_calls=3001 alloc_bytes=4501500
    struct Packet *packet = malloc(bytes);
    free(sink = packet);
  }
  // EXPECT: in=main alloc_bytes=4899930000 live_bytes=0
}
