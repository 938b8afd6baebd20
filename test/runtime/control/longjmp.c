// Ten million `longjmp`s, and `siglongjmp`s out of a fault handler, leave no
// frames behind.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#define NOINLINE __attribute__((noinline))

struct Error {
  long code;
};
struct Fault {
  long page, offset;
};
void *volatile sink;
static volatile int fell_through;
static jmp_buf on_error;
static sigjmp_buf on_fault;

NOINLINE static void bail_out(void) {
  if (!fell_through)
    _longjmp(on_error, 1);
}
NOINLINE static void parse(void) {
  bail_out();
  fell_through = 1;
}
// EXPECT: type=Error stack=note_error<main$ alloc_calls=100 alloc_bytes=800
NOINLINE static void note_error(void) {
  struct Error *error = malloc(sizeof *error);
  sink = error;
}

static void handler(int number) { siglongjmp(on_fault, number); }
NOINLINE static void poke(volatile char *page) { *page = 1; }
static void (*volatile access_page)(volatile char *) = poke;
NOINLINE static void probe(char *page) {
  access_page(page);
  fell_through = 1;
}
// EXPECT: type=Fault stack=note_fault<main$ alloc_calls=1000 alloc_bytes=16000
NOINLINE static void note_fault(void) {
  struct Fault *fault = malloc(sizeof *fault);
  sink = fault;
}

int main(void) {
  static volatile int errors, faults;
  while (errors < 10000000) {
    if (!_setjmp(on_error))
      parse();
    else if (++errors % 100000 == 0)
      note_error();
    if (fell_through)
      return 1;
  }
  char *page = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED ||
      sigaction(SIGSEGV, &(struct sigaction){.sa_handler = handler}, NULL))
    return 2;
  for (faults = 0; faults < 1000; ++faults) {
    if (!sigsetjmp(on_fault, 1))
      probe(page);
    else
      note_fault();
  }
  return fell_through;
}
