// 5,000 short-lived threads lose no counts, not even those of `thread_local`
// and pthread-key destructors.
//
// RUN: %profile_test -O0 -pthread
// RUN: %profile_test -O2 -pthread

#include <atomic>
#include <pthread.h>
#define NOINLINE __attribute__((noinline))

struct Cache {
  long hits;
};
struct Farewell {
  long id, hits;
};
struct Context {
  long rounds, a, b;
};
volatile std::atomic<void *> sink;
static std::atomic<int> destroyed;
static pthread_key_t key;

// EXPECT: type=Farewell stack=sayFarewell<~Local alloc_calls=5000 alloc_bytes=80000 live_calls=0
NOINLINE static void sayFarewell() {
  Farewell *farewell = new Farewell;
  sink = farewell;
  delete farewell;
}
struct Local {
  Cache *cache = nullptr;
  ~Local() {
    sayFarewell();
    delete cache;
    ++destroyed;
  }
};
static thread_local Local local;

// The key's destructor sets the key again, so it runs in all four of the rounds that POSIX promises.
// EXPECT: type=Context stack=attach<work alloc_calls=5000 alloc_bytes=120000 live_calls=0
// EXPECT: type=Context stack=attach<detach not_in=work alloc_calls=15000 alloc_bytes=360000 live_calls=0
NOINLINE static void attach(long rounds) {
  pthread_setspecific(key, new Context{rounds, 0, 0});
}
static void detach(void *value) {
  Context *context = static_cast<Context *>(value);
  if (context->rounds > 1)
    attach(context->rounds - 1);
  delete context;
  ++destroyed;
}

// EXPECT: type=Cache in=work alloc_calls=5000 alloc_bytes=40000 live_calls=0
static void *work(void *) {
  sink = local.cache = new Cache;
  attach(4);
  return nullptr;
}

int main() {
  if (pthread_key_create(&key, detach))
    return 1;
  for (int i = 0; i < 500; ++i) {
    pthread_t threads[10];
    for (pthread_t &thread : threads)
      if (pthread_create(&thread, nullptr, work, nullptr))
        return 2;
    for (pthread_t thread : threads)
      pthread_join(thread, nullptr);
  }
  return destroyed != 25000;
}
