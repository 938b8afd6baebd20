// With --no-preload, a program with GCC's AddressSanitizer runs and is checked.
//
// REQUIRES: gcc-asan
// RUN: rm -rf %t && mkdir %t && cd %t && gcc -fsanitize=address %s -o app
// RUN: export ASAN_OPTIONS=detect_leaks=0:exitcode=9
// RUN: %exits 7 %memprof run --no-preload -- ./app
// RUN: %exits 9 %memprof run --no-preload -- ./app overflow 2> report
// RUN: grep heap-buffer-overflow report

#include <stdlib.h>

int main(int Count, char **Arguments) {
  char *Block = malloc(2);
  Block[Count] = 0;
  free(Block);
  return 7;
}
