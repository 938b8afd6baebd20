// Allocates 8 bytes from each of 4^8 = 65,536 stacks, and then one Rare.

#include <stdlib.h>

struct Rare {
  char bytes[4];
};

static void *volatile sink;

static void level0(void) { sink = malloc(8); }

#define LEVEL(outer, inner)                                                    \
  static void outer##a(void) { inner(); }                                      \
  static void outer##b(void) { inner(); }                                      \
  static void outer##c(void) { inner(); }                                      \
  static void outer##d(void) { inner(); }                                      \
  static void outer(void) { outer##a(), outer##b(), outer##c(), outer##d(); }

LEVEL(level1, level0)
LEVEL(level2, level1)
LEVEL(level3, level2)
LEVEL(level4, level3)
LEVEL(level5, level4)
LEVEL(level6, level5)
LEVEL(level7, level6)
LEVEL(level8, level7)

static void rare(void) { sink = malloc(sizeof(struct Rare)); }

int main(void) {
  level8();
  rare();
}
