// Where malloc does not reach the runtime, the program runs, and one line names
// the cause and the cure. The profile carries it too.
//
// DEFINE: %{says} = %t 2>&1 | FileCheck %s --implicit-check-not=memprof: --check-prefix
// RUN: %cc -static %s -o %t && %run %{says} STATIC
// STATIC: memprof: cannot see {{.*}} linked statically; link it without -static
// RUN: %memprof export --format json %t.mprof | FileCheck %s --check-prefix JSON
// JSON: "warnings":{{.*}}cannot see
// RUN: not %memprof check %t.mprof --max-live 0

// RUN: %cc -fsanitize=address %s -o %t && %run %{says} ASAN
// RUN: %if x86_64 %{ %cc -O2 -fsanitize=memory %s -o %t && %run %{says} ASAN %}
// ASAN: memprof: cannot see {{.*}} AddressSanitizer {{.*}} without -fsanitize

// RUN: %plain_cc %s -l:libjemalloc.a -lm -o %t
// RUN: %run LD_PRELOAD=%lib/libmemprof_rt.so %{says} OWN
// OWN: memprof: cannot see {{.*}} defines malloc itself; rebuild it

// RUN: %cc -Dmain=work -shared -fPIC %s -o %t.so
// RUN: echo 'int work(void); int main(void) { return work(); }' | %plain_cc -xc - -xnone %t.so -o %t
// RUN: %run %{says} HOST
// HOST: memprof: cannot see {{.*}} `memprof run --`
// RUN: %run LD_PRELOAD=%lib/libmemprof_rt.so %t 2>&1 | count 0
// RUN: %expect %s %t.mprof
// EXPECT: type=long stack=work$ alloc_calls=1

// RUN: %cc -DOTHER_VERSION %s -o %t && %run %{says} VERSION
// VERSION: memprof: the program has code built for ABI version 9999 {{.*}} rebuild

#include <stdlib.h>

void __mprof_module_loaded(unsigned version, const void *address);
void *volatile sink;

int main(void) {
#ifdef OTHER_VERSION
  __mprof_module_loaded(9999, (const void *)&sink);
#endif
  free(sink = malloc(sizeof(long)));
  return unsetenv("UNUSED") != 0;
}
