// After `abort`, a segmentation fault or SIGKILL the profile is whole, and says
// that the process did not finish.
//
// RUN: ulimit -c 0
// RUN: dies() { if ./prog $1; then false; else test $? = $2; fi; }
// DEFINE: %{opt} = -O0
// DEFINE: %{check} = %fresh_folder \
// DEFINE:   && %cc %{opt} %s -o prog \
// DEFINE:   && dies abort 134 && dies segv 139 && dies kill 137 \
// DEFINE:   && %expect %s profiles
// RUN: %{check}
// REDEFINE: %{opt} = -O2
// RUN: %{check}

// EXPECT: profiles=3 finished=0
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))

struct Entry {
  long key, value;
};
struct LastWords {
  char text[40];
};
void *volatile sink;
static int *volatile nowhere;

// EXPECT: type=Entry stack=fill<main$ alloc_calls=3000 alloc_bytes=48000 free_calls=750
NOINLINE static void fill(void) {
  for (int i = 0; i < 1000; ++i) {
    struct Entry *entry = malloc(sizeof *entry);
    sink = entry;
    if (i % 4 == 0)
      free(entry);
  }
}

// EXPECT: type=LastWords stack=die<main$ alloc_calls=3 live_bytes=120
NOINLINE static void die(const char *how) {
  struct LastWords *words = malloc(sizeof *words);
  sink = words;
  if (!strcmp(how, "abort"))
    abort();
  if (!strcmp(how, "segv"))
    *nowhere = 1;
  if (!strcmp(how, "kill"))
    raise(SIGKILL);
}

int main(int argc, char **argv) {
  fill();
  die(argv[argc - 1]);
  return 1;
}
