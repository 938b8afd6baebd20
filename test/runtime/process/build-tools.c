// A program that make starts leaves no profile, unless it is given a path.
//
// RUN: %fresh_folder && %cc %s -o prog
// RUN: printf 'all:\n\t./prog && true\n' > Makefile
// RUN: env -u MEMPROF_OUTPUT make && not ls *.mprof
// RUN: make && %expect %s profiles
// EXPECT: type=long alloc_calls=1 profiles=1

#include <stdlib.h>

int main(void) { return !malloc(sizeof(long)); }
