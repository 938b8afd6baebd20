// Without a sizeof, the pointer that receives a block names it.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#include <stdlib.h>
#include <string.h>

struct Point {
  long x, y;
};
struct Span {
  long from, to;
};
struct Text {
  size_t length;
  char bytes[];
};
struct Opaque;

void *volatile sink;
static volatile size_t sixtyFour = 64;

static struct Point *asResult(void) {
  // EXPECT: type=Point in=asResult alloc_objects=4
  return malloc(sixtyFour);
}

static void takesSpans(struct Span *spans) { sink = spans; }

static void oneVariableTwoBlocks(size_t bytes) {
  // EXPECT: type=Point in=oneVariableTwoBlocks:@+1 alloc_objects=4
  void *raw = malloc(bytes);
  struct Point *points = raw;
  sink = points;
  // EXPECT: type=Span in=oneVariableTwoBlocks:@+1 alloc_objects=4
  raw = malloc(bytes);
  takesSpans(raw);
}

static void headers(size_t bytes) {
  // EXPECT: type=Text in=headers:@+1 alloc_objects=1 alloc_bytes=64
  struct Text *text = malloc(bytes);
  sink = text;
  // EXPECT: type=Span in=headers:@+1 alloc_objects=1 alloc_bytes=64
  struct Span *first = malloc(bytes);
  first->from = 0;
  sink = first;
  // EXPECT: type=Span in=headers:@+1 alloc_objects=1 alloc_bytes=65
  struct Span *zeroed = calloc(1, bytes + 1);
  zeroed->from = 1;
  sink = zeroed;
  // EXPECT: type=char in=headers:@+1 alloc_objects=64
  char *packet = malloc(bytes);
  ((struct Span *)packet)->from = 0;
  sink = packet;
  // EXPECT: type="unsigned char" in=headers:@+1 alloc_objects=64
  unsigned char *parts = malloc(bytes / 32 * (sizeof(struct Span) + 16));
  sink = (struct Span *)(void *)parts;
}

static void unclear(size_t bytes) {
  // EXPECT: type=? in=unclear:@+1 alloc_bytes=64
  void *either = malloc(bytes);
  if (bytes > 1)
    sink = (struct Point *)either;
  else
    sink = (struct Span *)either;
  // EXPECT: type=? in=unclear:@+1 alloc_bytes=8
  struct Point *small = malloc(bytes / 8);
  sink = small;
  // EXPECT: type=? in=unclear:@+1 alloc_bytes=64
  struct Opaque *opaque = malloc(bytes);
  sink = opaque;
  // EXPECT: type=? in=unclear:@+1 alloc_bytes=64
  void *counted = malloc(bytes);
  *(size_t *)counted = bytes;
  sink = (char *)counted + 8;
}

int main(void) {
  sink = asResult();
  oneVariableTwoBlocks(sixtyFour);
  headers(sixtyFour);
  unclear(sixtyFour);

  float *lanes;
  // EXPECT: type=float stack=main:@+1$ alloc_objects=16
  if (posix_memalign((void **)&lanes, 64, sixtyFour))
    return 1;
  sink = lanes;
  // EXPECT: type=short stack=main:@+1$ alloc_objects=32
  short *zeros = memset(malloc(sixtyFour), 0, 2);
  sink = zeros;
}
