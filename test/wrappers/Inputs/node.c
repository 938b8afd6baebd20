// A program with one typed block.

#include <stdlib.h>

struct Node {
  struct Node *Next;
  long Value;
};

struct Node *volatile Head;

int main(void) {
  // EXPECT: type=Node stack=main$ alloc_calls=1 live_bytes=16
  Head = malloc(sizeof(struct Node));
}
