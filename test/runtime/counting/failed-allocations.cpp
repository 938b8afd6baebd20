// Failed allocations count nothing, and `errno`, the new-handler and
// `bad_alloc` work as without a profiler.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <new>
#define NOINLINE __attribute__((noinline))
#define ERRNO (*static_cast<volatile int *>(&errno))

struct Reserve {
  char bytes[1000];
};
struct Afterwards {
  long a;
};
void *volatile sink;
static volatile size_t tooMuch = PTRDIFF_MAX / 2, oddAlignment = 24;
static Reserve *volatile reserve;
static volatile int handled;

// EXPECT: in=failInC alloc_calls=0 free_calls=0
NOINLINE static bool failInC() {
  void *block = nullptr;
  ERRNO = 0;
  if ((sink = malloc(tooMuch)) || ERRNO != ENOMEM)
    return false;
  ERRNO = 0;
  if ((sink = calloc(tooMuch, 16)) || ERRNO != ENOMEM)
    return false; // the product overflows
  return posix_memalign(&block, 64, tooMuch) == ENOMEM &&
         posix_memalign(&block, oddAlignment, 8) == EINVAL && !block;
}

static void onExhaustion() {
  delete reserve;
  reserve = nullptr;
  handled = handled + 1;
  if (handled == 3)
    std::set_new_handler(nullptr);
}

// Only the exception objects are allocated here.
// EXPECT: in=failInCxx alloc_bytes<=1000 live_calls=0
NOINLINE static bool failInCxx() {
  std::set_new_handler(onExhaustion);
  try {
    sink = operator new(tooMuch);
  } catch (const std::bad_alloc &) {
    return handled == 3 && !(sink = operator new[](tooMuch, std::nothrow));
  }
  return false;
}

// EXPECT: type=Afterwards stack=succeed<main$ alloc_calls=1 alloc_bytes=8 live_calls=0
NOINLINE static bool succeed() {
  ERRNO = EDOM;
  sink = new Afterwards;
  delete static_cast<Afterwards *>(sink);
  return ERRNO == EDOM;
}

int main() {
  // EXPECT: type=Reserve stack=main:@+1$ alloc_calls=1 alloc_bytes=1000 live_calls=0
  reserve = new Reserve;
  return !failInC() ? 1 : !failInCxx() ? 2 : !succeed() ? 3 : 0;
}
