// A block made before the C library has started makes the runtime read its
// options from /proc. It finds them however large the environment is.
//
// RUN: %fresh_folder && %cc %s -o prog
// RUN: pad() { for i in $(seq $1); do printf 'PAD%%d=%%0100000d\n' $i 0; done; }; \
// RUN: env -i $(pad 19) MEMPROF_OUTPUT=last.mprof ./prog
// RUN: %expect %s last.mprof

#include <stdlib.h>

void *volatile sink;

// EXPECT: type=long stack=first$ alloc_calls=1
static void first(void) { sink = malloc(sizeof(long)); }

__attribute__((section(".preinit_array"),
               used)) static void (*hook)(void) = first;

int main(void) { return !sink; }
