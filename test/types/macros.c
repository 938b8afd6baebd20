// Calls that share a macro's location keep their own types.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#include <stdlib.h>

struct A {
  long x;
};
struct B {
  long x;
};
struct C {
  long x;
};

void *volatile sink;
static volatile int one = 1;
static void *(*volatile allocate)(size_t) = malloc;
static void *(*const constant)(size_t) = malloc;

static void keep(void *first, void *second) {
  sink = first;
  sink = second;
}

#define NEW(T) ((T *)malloc(sizeof(T)))
#define ID(call) call
#define ARGUMENTS() keep(malloc(sizeof(struct A)), malloc(2 * sizeof(struct B)))
#define MIXED() keep(allocate(sizeof(struct A)), constant(2 * sizeof(struct B)))
#define LOOP()                                                                 \
  for (int i = 0; i < one; sink = NEW(struct A), ++i)                          \
  keep(calloc(2, sizeof(struct B)), NEW(struct C))
#define DEAD()                                                                 \
  keep(0 ? malloc(sizeof(struct A)) : malloc(sizeof(struct B)), malloc(8))
#define SLOT(slots)                                                            \
  (*(void **)(slots = calloc(1, sizeof(void *))) = calloc(1, sizeof(struct C)))
#define GROW(items, count, room)                                               \
  do {                                                                         \
    if ((count) >= (room)) {                                                   \
      (room) = (room) ? 2 * (room) : 2;                                        \
      (items) = realloc((items), (room) * sizeof *(items));                    \
    }                                                                          \
  } while (0)

int main(void) {
  // EXPECT: type=A in=main:@+2 alloc_objects=1
  // EXPECT: type=B in=main:@+1 alloc_objects=2
  ARGUMENTS();
  // EXPECT: type=A in=main:@+2 alloc_objects=1
  // EXPECT: type=B in=main:@+1 alloc_objects=2
  MIXED();
  // EXPECT: type=A in=main:@+3 alloc_objects=1 live_calls=1
  // EXPECT: type=B in=main:@+2 alloc_objects=2
  // EXPECT: type=C in=main:@+1 alloc_objects=1
  LOOP();
  // EXPECT: type=B in=main:@+2 alloc_calls=1
  // EXPECT: type=? in=main:@+1 alloc_calls=1
  DEAD();
  // EXPECT: type=void* in=main:@+2 alloc_calls=1
  // EXPECT: type=C in=main:@+1 alloc_calls=1
  SLOT(sink);
  // EXPECT: type=A in=main:@+2 alloc_calls=1
  // EXPECT: type=C in=main:@+1 alloc_calls=1
  ID(keep(ID(malloc(sizeof(struct A))), NEW(struct C)));

  struct B *items = NULL;
  for (size_t count = 0, room = 0; count < 5; ++count) {
    // EXPECT: type=B in=main:@+1 alloc_calls=3 alloc_objects=14
    GROW(items, count, room);
    sink = items;
  }
}
