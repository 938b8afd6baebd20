// Blocks cross into and out of a library that was not rebuilt, and each is
// counted once.
//
// DEFINE: %{opt} = -O0
// DEFINE: %{check} = %fresh_folder \
// DEFINE:   && %plain_cc %{opt} -DPART -shared -fPIC %s -o libpart.so \
// DEFINE:   && %cc %{opt} %s -L. -lpart -Wl,-rpath,$PWD -o prog \
// DEFINE:   && ./prog \
// DEFINE:   && %expect %s profiles
// RUN: %{check}
// REDEFINE: %{opt} = -O2
// RUN: %{check}

#include <stdlib.h>
#include <string.h>
char *part_describe(void);
void part_consume(void *block);

#ifdef PART
char *part_describe(void) {
  char *text = malloc(100);
  return strcpy(text, "described");
}
void part_consume(void *block) { free(block); }
#else
#define NOINLINE __attribute__((noinline))
struct Parcel {
  long weight, address;
};
char *volatile sink;

// EXPECT: stack=part_describe<borrow<main$ alloc_calls=10 alloc_bytes=1000 live_calls=0
NOINLINE static int borrow(void) {
  char *text = part_describe();
  int wrong = strcmp(text, "described");
  free(text);
  return wrong;
}

// EXPECT: type=Parcel stack=hand_over<main$ alloc_calls=10 alloc_bytes=160 live_calls=0
NOINLINE static void hand_over(void) {
  struct Parcel *parcel = malloc(sizeof *parcel);
  part_consume(parcel);
}

// EXPECT: stack=copy_name<main$ alloc_calls=10 alloc_bytes=60 live_calls=0
NOINLINE static void copy_name(void) { part_consume(sink = strdup("hello")); }

int main(void) {
  for (int i = 0; i < 10; ++i) {
    if (borrow())
      return 1;
    hand_over();
    copy_name();
  }
}
#endif
