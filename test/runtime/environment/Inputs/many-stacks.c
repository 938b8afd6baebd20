// Allocates at 4,096 stacks, which take about 1 MiB of profile. With an
// argument, it then waits for the end of its input.

#include <stdio.h>
#include <stdlib.h>

struct Item {
  long id;
};
void *volatile sink;

static void a0(void) { sink = malloc(sizeof(struct Item)); }
// clang-format off
#define LEVEL(n, m) \
  static void a##n(void) { a##m(); b##m(); } \
  static void b##n(void) { b##m(); a##m(); }
static void b0(void) { a0(); }
LEVEL(1, 0) LEVEL(2, 1) LEVEL(3, 2) LEVEL(4, 3) LEVEL(5, 4) LEVEL(6, 5)
LEVEL(7, 6) LEVEL(8, 7) LEVEL(9, 8) LEVEL(10, 9) LEVEL(11, 10) LEVEL(12, 11)
    // clang-format on

    int main(int argc, char **argv) {
  a12();
  puts("done");
  fflush(stdout);
  while (argv[1] && getchar() != EOF) {
  }
  return 0;
}
