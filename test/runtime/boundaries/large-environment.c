// A block made before the C library has started makes the runtime read its
// options from /proc. It finds those in the environment's first MiB.
//
// RUN: %fresh_folder && %cc %s -o prog
// RUN: pad() { for i in $(seq $1); do printf 'PAD%%d=%%0100000d\n' $i 0; done; }; \
// RUN: env -i $(pad 10) MEMPROF_OUTPUT=within.mprof ./prog; \
// RUN: env -i $(pad 11) MEMPROF_OUTPUT=beyond.mprof ./prog
// RUN: %expect %s within.mprof && %expect %s memprof.prog.*.mprof

#include <stdlib.h>

void *volatile sink;

// EXPECT: type=long stack=first$ alloc_calls=1
static void first(void) { sink = malloc(sizeof(long)); }

__attribute__((section(".preinit_array"),
               used)) static void (*hook)(void) = first;

int main(void) { return !sink; }
