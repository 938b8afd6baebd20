// A sizeof names the block, however the size was worked out.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2
// RUN: %profile_test -Os -g

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

struct Edge {
  int from, to, weight;
};
struct Pair {
  long first, second;
};
struct Twin {
  long left, right;
};

void *volatile sink;
static volatile size_t five = 5;

enum { PairBytes = sizeof(struct Pair) };
static const size_t twinBytes = sizeof(struct Twin);

static size_t checkedProduct(size_t a, size_t b) {
  if (b && a > SIZE_MAX / b)
    abort();
  return a * b;
}

static size_t saturating(size_t a, size_t b) {
  return a > SIZE_MAX / b ? SIZE_MAX : a * b;
}

static size_t bytesForEdges(size_t count);

static void throughLocals(size_t n) {
  size_t bytes = n;
  bytes *= sizeof(struct Edge);
  // EXPECT: type=Edge in=throughLocals:@+1 alloc_objects=5 alloc_bytes=60
  sink = malloc(bytes);
  bytes = n * sizeof(struct Pair);
  // EXPECT: type=Pair in=throughLocals:@+1 alloc_objects=5 alloc_bytes=80
  sink = malloc(bytes);
  if (__builtin_mul_overflow(n, sizeof(struct Twin), &bytes))
    abort();
  // EXPECT: type=Twin in=throughLocals:@+1 alloc_objects=5 alloc_bytes=80
  sink = malloc(bytes);
  bytes = 16 * n;
  // EXPECT: type=? in=throughLocals:@+1 alloc_bytes=80
  sink = malloc(bytes);
}

static void inLoops(size_t n) {
  size_t bytes = sizeof(struct Edge);
  for (size_t i = 1; i < n; i *= 2)
    bytes *= 2;
  // EXPECT: type=Edge in=inLoops:@+1 alloc_objects=8 alloc_bytes=96
  sink = malloc(bytes);
  size_t total = 0;
  for (size_t i = 0; i < n; ++i)
    total += sizeof(struct Pair);
  // EXPECT: type=Pair in=inLoops:@+1 alloc_objects=5 alloc_bytes=80
  sink = malloc(total);
}

static void throughFunctions(size_t n) {
  // EXPECT: type=Edge in=throughFunctions:@+1 alloc_objects=5
  sink = malloc(bytesForEdges(n));
  // EXPECT: type=Pair in=throughFunctions:@+1 alloc_objects=6
  sink = malloc(checkedProduct(sizeof(struct Pair), n + 1));
  // EXPECT: type=Twin in=throughFunctions:@+1 alloc_objects=5
  sink = malloc(saturating(n, sizeof(struct Twin)));
}

static size_t bytesForEdges(size_t count) {
  return count * sizeof(struct Edge);
}

static void otherSpellings(size_t n) {
  // EXPECT: type=Pair in=otherSpellings:@+1 alloc_objects=5
  sink = calloc(n, PairBytes);
  // EXPECT: type=Twin in=otherSpellings:@+1 alloc_objects=1
  sink = malloc(twinBytes);
  // EXPECT: type=Edge in=otherSpellings:@+1 alloc_objects=32
  sink = malloc(sizeof(struct Edge) << n);
  // EXPECT: type=double in=otherSpellings:@+1 alloc_objects=25
  sink = malloc(sizeof(double[n][n]));
  // EXPECT: type=Edge in=otherSpellings:@+1 alloc_objects=1 alloc_bytes=16
  sink = malloc((sizeof(struct Edge) + 7) & ~(size_t)7);
  // EXPECT: type=Edge in=otherSpellings:@+1 alloc_objects=6 alloc_bytes=72
  sink = malloc(n * sizeof(struct Edge) + sizeof(struct Edge));
  // EXPECT: type=Pair in=otherSpellings:@+1 alloc_objects=5
  sink = reallocarray(NULL, n, sizeof(struct Pair));
  // EXPECT: type=Pair in=otherSpellings:@+1 alloc_objects=8
  sink = aligned_alloc(sizeof(struct Twin), 8 * sizeof(struct Pair));
  // EXPECT: type=Edge in=otherSpellings:@+1 alloc_calls=1 alloc_objects=0
  sink = malloc((n - 5) * sizeof(struct Edge));
}

static void misleading(size_t n) {
  static struct Pair table[16];
  // EXPECT: type=? in=misleading:@+1 alloc_bytes=16
  sink = malloc(sizeof table / sizeof table[0]);
  // EXPECT: type=? in=misleading:@+1 alloc_bytes=8
  sink = malloc(sizeof(struct Pair) - 8);
  // EXPECT: type=? in=misleading:@+1 alloc_bytes=16
  sink = malloc(n ? sizeof(struct Pair) : sizeof(struct Twin));
  // EXPECT: type=? in=misleading:@+1 alloc_bytes=160
  sink = malloc(n * (sizeof(struct Pair) + sizeof(struct Twin)));
  // EXPECT: type=char in=misleading:@+1 alloc_bytes=26
  char *digits = malloc(3 * sizeof(long) + 2);
  sink = digits;
  // EXPECT: type=char in=misleading:@+1 alloc_objects=10
  sink = malloc(n + sizeof ".tmp");
}

int main(void) {
  throughLocals(five);
  inLoops(five);
  throughFunctions(five);
  otherSpellings(five);
  misleading(five);
}
