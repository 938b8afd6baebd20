// 512 allocator functions are counted, and one more gets a warning. Those of a
// library that is closed make room again.
//
// RUN: %plain_cc -DLIBRARY -shared -fPIC %s -o %t.so
// RUN: %cc -O2 %s -o %t
// RUN: %fresh_folder
// RUN: for i in $(seq 513); do cp %t.so $i.so; done
// RUN: %run %t 512 2>&1 | count 0
// RUN: %expect %s %t.mprof
// RUN: %run %t 513 2>&1 | FileCheck %s
// CHECK: more than 512 allocator functions
// RUN: %expect %s %t.mprof
// RUN: %run %t 513 closing 2>&1 | count 0

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef LIBRARY
void *je_malloc(size_t bytes) {
  static long space[8];
  return bytes <= sizeof space ? space : NULL;
}
#else
void *volatile sink;

int main(int argc, char **argv) {
  void *first = NULL;
  for (int i = 1; i <= atoi(argv[1]); ++i) {
    char path[32];
    snprintf(path, sizeof path, "./%d.so", i);
    if (i == 513 && argc > 2)
      dlclose(first);
    void *library = dlopen(path, RTLD_NOW);
    first = first ? first : library;
    void *(*allocate)(size_t) = (void *(*)(size_t))dlsym(library, "je_malloc");
    if (i < 513 || argc == 2)
      // EXPECT: type=long in=main:@+1 alloc_calls=512
      sink = allocate(sizeof(long));
  }
}
#endif
