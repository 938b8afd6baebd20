// A coroutine resumed on another thread allocates on that thread's stack, and
// leaves the first thread's alone.
//
// RUN: %profile_test -O0 -std=c++20 -pthread
// RUN: %profile_test -O2 -std=c++20 -pthread
// RUN: %profile_test -O2 -flto=thin -fuse-ld=lld -std=c++20 -pthread

#include <coroutine>
#include <exception>
#include <thread>
#include <vector>
#define NOINLINE __attribute__((noinline))

struct Before {
  long id;
};
struct After {
  long id, result;
};
struct Meanwhile {
  long a, b, c;
};
static thread_local void *volatile sink;
static int completed;

struct Task {
  struct promise_type {
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };
  std::coroutine_handle<> handle;
};

// EXPECT: type=Before stack=prepare<serve<main$ alloc_calls=1000 alloc_bytes=8000 live_calls=0
NOINLINE static Before *prepare() {
  Before *before = new Before;
  sink = before;
  return before;
}
// EXPECT: type=After stack=finish<serve in=drain not_in=idle alloc_calls=1000 alloc_bytes=16000 live_calls=0
NOINLINE static After *finish() {
  After *after = new After;
  sink = after;
  return after;
}

static Task serve() {
  Before *before = prepare();
  co_await std::suspend_always{};
  delete finish();
  delete before;
  ++completed;
}
// The coroutine frames are freed too.
// EXPECT: in=serve live_calls=0

NOINLINE static void drain(std::vector<Task> *tasks) {
  for (Task task : *tasks)
    task.handle.resume();
}
// EXPECT: type=Meanwhile stack=idle<main$ not_in=serve alloc_calls=20000 live_calls=0
NOINLINE static void idle() {
  Meanwhile *other = new Meanwhile;
  sink = other;
  delete other;
}

int main() {
  std::vector<Task> tasks;
  for (int i = 0; i < 1000; ++i)
    tasks.push_back(serve());
  std::thread worker(drain, &tasks);
  for (int i = 0; i < 20000; ++i)
    idle();
  worker.join();
  return completed != 1000;
}
