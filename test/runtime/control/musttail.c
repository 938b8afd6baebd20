// A `musttail` loop of 50 million steps runs in constant space, and its blocks
// keep the frames around the loop.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#include <stdlib.h>
#include <sys/resource.h>
#define NOINLINE __attribute__((noinline))

struct Checkpoint {
  long left, sum;
};
struct Answer {
  long sum;
};
void *volatile sink;
typedef long Step(long left, long sum);
static Step add_one, add_two;
static Step *volatile steps[] = {add_two, add_one};

// EXPECT: type=Checkpoint stack=save<add_two stack=run<main$ alloc_calls=50 alloc_bytes=800 records<=50
NOINLINE static void save(void) {
  struct Checkpoint *point = malloc(sizeof *point);
  sink = point;
}

static long add_one(long left, long sum) {
  __attribute__((musttail)) return steps[(left - 1) & 1](left - 1, sum + 1);
}
static long add_two(long left, long sum) {
  if (!left)
    return sum;
  if (left % 1000000 == 0)
    save();
  __attribute__((musttail)) return steps[(left - 1) & 1](left - 1, sum + 2);
}

// EXPECT: type=Answer stack=run<main$ not_in=add_one not_in=add_two alloc_calls=1
NOINLINE static long run(void) {
  long sum = steps[0](50000000, 0);
  struct Answer *answer = malloc(sizeof *answer);
  sink = answer;
  return sum;
}

static long peak_kib(void) {
  struct rusage usage;
  return getrusage(RUSAGE_SELF, &usage) ? 0 : usage.ru_maxrss;
}

int main(void) {
  long before = peak_kib();
  if (run() != 75000000)
    return 1;
  return peak_kib() - before > 200 * 1024
             ? 2
             : 0; // one word a step would be 400 MB
}
