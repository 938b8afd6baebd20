// MEMPROF_TYPED names a block's type, and changes nothing else.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2
// RUN: %profile_test -O2 -x c++
// RUN: %plain_cc -I%include -DMEMPROF_DISABLE -Wall -Werror -fsyntax-only %s
// RUN: %plain_cc -I%include -Wall -Wextra -Wcomma -Werror -fsyntax-only %s
// RUN: gcc -I%include -Wall -Wextra -pedantic -Werror -fsyntax-only %s

#include <memprof/typed.h>

#include <stdlib.h>

struct Row {
  long key, value;
};
struct Log {
  long a, b;
};
struct Vector {
  void *items;
  size_t each;
};

void *volatile sink;
static volatile size_t bytes = 48;

static void reserve(struct Vector *vector, size_t count) {
  // EXPECT: type=Log in=reserve:@+1 alloc_objects=1
  sink = malloc(sizeof(struct Log));
  // EXPECT: type=Row in=reserve:@+1 alloc_objects=5
  sink = vector->items = malloc(count * vector->each);
}

static void *prefixed(size_t size) { return (char *)malloc(size + 16) + 16; }

int main(void) {
  // EXPECT: type=Row in=main:@+1 alloc_objects=3
  sink = MEMPROF_TYPED(struct Row, malloc(bytes));
  // EXPECT: type=Row in=main:@+1 alloc_objects=2
  sink = MEMPROF_TYPED(struct Row, calloc(2, sizeof(struct Log)));
  // EXPECT: type=Row in=main:@+1 alloc_objects=3 alloc_bytes=64
  sink = MEMPROF_TYPED(struct Row, prefixed(bytes));
  // EXPECT: type=Row in=main:@+1 alloc_objects=1 alloc_bytes=49
  sink = MEMPROF_TYPED(struct Row, malloc(bytes + 1));
  // EXPECT: type=? in=main:@+1 alloc_bytes=12
  sink = MEMPROF_TYPED(struct Row, malloc(bytes / 4));

  struct Vector vector = {NULL, sizeof(struct Row)};
  MEMPROF_TYPED(struct Row, reserve(&vector, 5));
  return 0;
}
