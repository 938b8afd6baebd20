// A block made in a callback from libc has the callback's frames and those of
// the code that called libc.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#include <stdlib.h>
#define NOINLINE __attribute__((noinline))

struct Key {
  long value, rank;
};
struct Index {
  long first;
};
enum { COUNT = 2000 };
static struct Key *keys[COUNT];
static int order[COUNT];
void *volatile sink;

// Each key is made once, when first compared, so the count does not depend on the sorting algorithm.
// EXPECT: type=Key stack=key_of<compare stack=sort_all<main$ alloc_calls=2000 alloc_bytes=32000 live_calls=0
NOINLINE static long key_of(int item) {
  if (!keys[item]) {
    struct Key *key = malloc(sizeof *key);
    key->value = item * 7919L % COUNT;
    keys[item] = key;
  }
  return keys[item]->value;
}

static int compare(const void *a, const void *b) {
  return (int)(key_of(*(const int *)a) - key_of(*(const int *)b));
}

// EXPECT: type=Index stack=sort_all<main$ not_in=compare not_in=qsort alloc_calls=1 alloc_bytes=8
NOINLINE static void sort_all(void) {
  qsort(order, COUNT, sizeof *order, compare);
  struct Index *index = malloc(sizeof *index);
  sink = index;
}

int main(void) {
  for (int i = 0; i < COUNT; ++i)
    order[i] = i;
  sort_all();
  for (int i = 0; i < COUNT; ++i) {
    if (keys[order[i]]->value != i)
      return 1;
    free(keys[order[i]]);
  }
}
