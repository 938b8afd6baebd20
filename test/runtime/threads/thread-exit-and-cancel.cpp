// `pthread_exit` and cancellation unwind cleanly, and `malloc` does not become
// a cancellation point.
//
// RUN: %profile_test -O0 -pthread
// RUN: %profile_test -O2 -pthread

#include <pthread.h>
#include <unistd.h>
#define NOINLINE __attribute__((noinline))

struct Work {
  long id;
};
struct Log {
  long id, reason;
};
void *volatile sink;
static int logged, survived; // only one thread runs at a time

// EXPECT: type=Log stack=writeLog<~Scope<quitter alloc_calls=100 alloc_bytes=1600 live_calls=0
// EXPECT: type=Log stack=writeLog<~Scope<victim alloc_calls=100 alloc_bytes=1600 live_calls=0
NOINLINE static void writeLog() {
  Log *log = new Log;
  sink = log;
  delete log;
}
struct Scope {
  ~Scope() {
    writeLog();
    ++logged;
  }
};

NOINLINE static void leave(void *result) {
  if (result)
    pthread_exit(result);
}
static void *quitter(void *result) {
  Scope scope;
  leave(result);
  return nullptr;
}

// EXPECT: type=Work stack=doWork<victim alloc_calls=10000 alloc_bytes=80000 live_calls=0
NOINLINE static void doWork() {
  Work *work = new Work;
  sink = work;
  delete work;
}
NOINLINE static void block() {
  for (;;)
    pause();
}
static void *victim(void *) {
  Scope scope;
  pthread_cancel(pthread_self()); // pending until the next cancellation point
  for (int i = 0; i < 100; ++i)
    doWork();
  ++survived;
  block();
  return nullptr;
}

static void *resultOf(void *(*body)(void *)) {
  pthread_t thread;
  void *result = nullptr;
  if (!pthread_create(&thread, nullptr, body, &logged))
    pthread_join(thread, &result);
  return result;
}

int main() {
  for (int i = 0; i < 100; ++i)
    if (resultOf(quitter) != &logged || resultOf(victim) != PTHREAD_CANCELED)
      return 1;
  return logged != 200 || survived != 100;
}
