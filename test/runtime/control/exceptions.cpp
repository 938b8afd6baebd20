// Stacks are right while unwinding, after a rethrow and after the catch, and no
// exception object looks leaked.
//
// RUN: %profile_test -O0
// RUN: %profile_test -O2

#define NOINLINE __attribute__((noinline))
struct Failure {
  int code;
};
struct Note {
  long id;
};
struct Retry {
  long id, attempt;
};
struct Result {
  long id, value, cost;
};

void *volatile sink;
volatile int returned, unwound;

// EXPECT: type=Note stack=writeNote<~Guard<middle<relay<main$ alloc_calls=1000 alloc_bytes=8000 live_calls=0
NOINLINE static void writeNote() {
  Note *note = new Note;
  sink = note;
  delete note;
}
struct Guard {
  ~Guard() {
    writeNote();
    unwound = unwound + 1;
  }
};

// The exception objects come from the heap too.
// EXPECT: stack=fail<inner<middle<relay<main$ alloc_calls>=1000 live_calls=0
NOINLINE static void fail(int code) {
  if (code >= 0)
    throw Failure{code};
}
NOINLINE static void inner(int code) {
  fail(code);
  returned = 1;
}
NOINLINE static void middle(int code) {
  Guard guard;
  inner(code);
}

// EXPECT: type=Retry stack=planRetry<relay<main$ alloc_calls=1000 alloc_bytes=16000 live_calls=0
NOINLINE static void planRetry() {
  Retry *retry = new Retry;
  sink = retry;
  delete retry;
}
NOINLINE static void relay(int code) {
  try {
    middle(code);
  } catch (...) {
    planRetry();
    throw;
  }
}

// EXPECT: type=Result stack=recover<main$ alloc_calls=1000 alloc_bytes=24000 live_calls=1000
NOINLINE static void recover() { sink = new Result; }

int main() {
  long sum = 0;
  for (int i = 0; i < 1000; ++i) {
    try {
      relay(i);
    } catch (const Failure &failure) {
      sum += failure.code;
    }
    recover();
  }
  return sum != 499500 || returned || unwound != 1000;
}
