// A block made before the C library has started is counted, in the right file.
//
// RUN: %profile_test -O2

#include <stdlib.h>

struct Earliest {
  long id;
};
void *volatile sink;

// EXPECT: type=Earliest stack=first$ alloc_calls=1 profiles=1
static void first(void) { sink = malloc(sizeof(struct Earliest)); }

__attribute__((section(".preinit_array"),
               used)) static void (*hook)(void) = first;

int main(void) { return !sink; }
