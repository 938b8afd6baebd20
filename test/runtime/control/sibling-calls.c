// A state machine that relies on the optimiser's sibling calls, conditional
// ones too, still runs in constant space.
//
// RUN: %profile_test -O2
// RUN: %profile_test -Os

#include <stdlib.h>
#include <sys/resource.h>
#define NOINLINE __attribute__((noinline))

struct Token {
  long start, length;
};
void *volatile sink;
static volatile long words;
long in_word(long left);

// EXPECT: type=Token stack=emit<in_space stack=scan<main$ alloc_calls=25 alloc_bytes=400 live_calls=25
NOINLINE static void emit(void) {
  struct Token *token = malloc(sizeof *token);
  sink = token;
}

NOINLINE long in_space(long left) {
  if (left == 0)
    return words;
  if (left % 2000000 == 0)
    emit();
  return in_word(left - 1);
}

NOINLINE long in_word(long left) {
  ++words;
  if (left > 0)
    return in_space(left - 1);
  return -1;
}

NOINLINE static int scan(long length) { return in_space(length) == length / 2; }

static long peak_kib(void) {
  struct rusage usage;
  return getrusage(RUSAGE_SELF, &usage) ? 0 : usage.ru_maxrss;
}

int main(void) {
  long before = peak_kib();
  if (!scan(50000000))
    return 1;
  return peak_kib() - before > 200 * 1024
             ? 2
             : 0; // one word a step would be 400 MB
}
