// Frames that a longjmp skips are gone, also when both it and the setjmp are in
// a library that was not rebuilt, and the jmp_buf was copied.
//
// RUN: %plain_cc -O2 -D_FORTIFY_SOURCE=2 -DLIBRARY -shared -fPIC %s -o %t.so
// RUN: %profile_test -O0 %t.so
// RUN: %profile_test -O2 %t.so

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

int protect(void (*job)(int), int count);
void fail(void);

#ifdef LIBRARY
static jmp_buf handler;

void fail(void) { longjmp(handler, 1); }

int protect(void (*job)(int), int count) {
  static volatile int i, failures;
  jmp_buf here;
  for (i = 0; i < count; ++i) {
    if (setjmp(here)) {
      ++failures;
      continue;
    }
    memcpy(handler, here, sizeof here);
    job(i);
  }
  return failures;
}
#else
struct Request {
  long id;
};
struct Summary {
  long failures, count;
};
void *volatile sink;

// Some go deep enough to leave the shadow stack's first chunk.
__attribute__((noinline)) static void descend(int depth) {
  depth ? descend(depth - 1) : fail();
  sink = NULL;
}

// EXPECT: type=Request stack=job<protect<main$ alloc_calls=2000
static void job(int id) {
  sink = malloc(sizeof(struct Request));
  descend(id);
  sink = NULL;
}

int main(void) {
  const int failures = protect(job, 2000);
  // EXPECT: type=Summary stack=main:@+1$ not_in=descend not_in=protect alloc_calls=1
  sink = malloc(sizeof(struct Summary));
  return failures != 2000;
}
#endif
