// A replaced `operator new` may put 4,096 bytes in front of a block and still be
// seen to call `malloc`. With more, the block counts; but if the caller was not
// rebuilt, there is a warning.
//
// RUN: %cxx -DPREFIX=4112 %s -o %t && %run %t 2>&1 | count 0
// RUN: %plain_cxx -DCALLER -c %s -o %t.o
// RUN: %cxx -DCALLEE %s %t.o -o %t && %run %t 2>&1 | count 0
// RUN: %expect %s %t.mprof
// RUN: %cxx -DCALLEE -DPREFIX=4112 %s %t.o -o %t && %run %t 2>&1 | FileCheck %s
// RUN: %expect %s %t.mprof
// CHECK: operator new does not call malloc

#include <cstdlib>

#ifndef PREFIX
#define PREFIX 4096
#endif

#ifndef CALLER
void *operator new(size_t bytes) {
  return static_cast<char *>(malloc(PREFIX + bytes)) + PREFIX;
}
void operator delete(void *block) noexcept {
  free(static_cast<char *>(block) - PREFIX);
}
#endif

#ifndef CALLEE
void *volatile sink;
// One block is the C++ library's own.
// EXPECT: alloc_calls=2
int main() { sink = new long; }
#endif
