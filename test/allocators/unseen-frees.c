// An archive that was not rebuilt frees a block of the allocator beside it. The
// runtime cannot see that, but notices when the address comes again. It says so,
// and `check` does not judge.
//
// RUN: %plain_cc -O2 -DPREBUILT -c %s -o %t.o
// RUN: %cc -O2 %s %t.o -o %t
// RUN: %run %t 2>&1 | FileCheck %s
// CHECK: memprof: some blocks of je_malloc were freed unseen
// RUN: %expect %s %t.mprof
// RUN: not %memprof check %t.mprof --max-peak 1M 2>&1 | FileCheck %s --check-prefix GATE
// GATE: cannot judge
//
// A function that only has an allocator's name is left alone.

#include <stddef.h>

void *je_malloc(size_t bytes);
void je_free(void *block);
void drop(void *block);
void *tc_malloc(const char *name);

#ifdef PREBUILT
static long space[8];
void *je_malloc(size_t bytes) { return bytes <= sizeof space ? space : NULL; }
void je_free(void *block) { (void)block; }
void drop(void *block) { je_free(block); }
void *tc_malloc(const char *name) { return (void *)name; }
#else
void *volatile sink;

int main(void) {
  for (int i = 0; i < 3; ++i) {
    // EXPECT: type=long stack=main:@+1$ alloc_calls=3 live_calls=1
    sink = je_malloc(sizeof(long));
    drop(sink);
  }
  // EXPECT: in=main:@+1 records=0
  sink = tc_malloc("a name");
}
#endif
