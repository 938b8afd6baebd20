#include <stdlib.h>

struct Link {
  struct Link *Next;
};

// EXPECT: type=Link in=makeLink alloc_calls=1 alloc_bytes=8
void *makeLink(void) { return malloc(sizeof(struct Link)); }
