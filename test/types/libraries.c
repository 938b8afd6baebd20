// Blocks from code that was not rebuilt get a type only where that is safe.
//
// RUN: %plain_cc -O1 -DLIBRARY -c %s -o %t.o
// RUN: %profile_test -O0 %t.o
// RUN: %profile_test -O2 -D_FORTIFY_SOURCE=2 %t.o

#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

struct Pool;
extern void *volatile sink;
void *lib_alloc(size_t bytes);
void *pool_alloc(struct Pool *pool, size_t bytes);
void *lookup(size_t key);

#ifdef LIBRARY
void *volatile sink;
void *lib_alloc(size_t bytes) { return malloc(bytes); }
void *pool_alloc(struct Pool *pool, size_t bytes) { return malloc(4096); }
void *lookup(size_t key) { return malloc(64); }
#else
struct Item {
  long key, value;
};
static volatile size_t four = 4;
static const char *volatile word = "seven77";

int main(void) {
  // EXPECT: type=Item in=main:@+1 alloc_objects=4
  sink = lib_alloc(four * sizeof(struct Item));
  // EXPECT: type=? in=main:@+1 alloc_bytes=4096
  struct Item *pooled = pool_alloc(NULL, four * sizeof(struct Item));
  sink = pooled;
  // EXPECT: type=? in=main:@+1 alloc_bytes=64
  struct Item *found = lookup(four);
  sink = found;

  // EXPECT: type=char in=main:@+1 alloc_objects=8
  sink = strdup(word);
  // EXPECT: type=wchar_t in=main:@+1 alloc_objects=4
  sink = wcsdup(L"abc");
  char *text;
  // EXPECT: type=char in=main:@+1 live_calls=1
  if (asprintf(&text, "%s!", word) < 0)
    return 1;
  // EXPECT: type=? in=main:@+1 alloc_calls=1
  sink = fopen("/dev/null", "r");
}
#endif
