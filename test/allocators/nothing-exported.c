// A library that looks for jemalloc or its kin does not find them in the runtime.
//
// RUN: %profile_test -O2
//
// RUN: %plain_cc -E -P '-DOWN_FUNCTION(symbol, roles, manner)=symbol;' \
// RUN:   -xc %include/memprof/other_allocators.inc | tr -d '" ' \
// RUN:   | grep -oE '\w+' | sort > %t.table
// RUN: grep -x je_sdallocx %t.table
// RUN: llvm-nm --dynamic --defined-only --format=just-symbols %lib/libmemprof_rt.so \
// RUN:   | sort | comm -12 - %t.table | count 0

#include <dlfcn.h>
#include <stdlib.h>

__attribute__((weak)) void *mallocx(size_t, int);
void *volatile sink;

int main(void) {
  // EXPECT: type=long stack=main:@+1$ alloc_calls=1
  sink = mallocx ? mallocx(sizeof(int), 0) : malloc(sizeof(long));
  return dlsym(RTLD_DEFAULT, "sdallocx") != NULL;
}
