// A coroutine's frame is named after it, and the blocks it makes are typed.
//
// RUN: %profile_test -O0 -std=c++20
// RUN: %profile_test -O2 -std=c++20

#include <coroutine>
#include <cstdlib>

struct Reply {
  long id;
};
void *volatile sink;

struct Ordinary {};
struct OwnFrames {
  static void *operator new(std::size_t bytes) { return std::malloc(bytes); }
};

template <class Frames> struct Task {
  struct promise_type : Frames {
    Task get_return_object() {
      sink = this;
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_value(void *block) { sink = block; }
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};

namespace net {
// EXPECT: type="net::serve (coroutine frame)" alloc_calls=1 alloc_objects=1
[[gnu::noinline]] Task<Ordinary> serve() { co_return new Reply; }
} // namespace net

// EXPECT: type="relay (coroutine frame)" alloc_calls=1 alloc_objects=1
[[gnu::noinline]] Task<OwnFrames> relay() {
  co_await std::suspend_never{};
  co_return std::malloc(sizeof(Reply));
}

// EXPECT: type=Reply alloc_calls=2
int main() {
  net::serve().handle.resume();
  relay().handle.resume();
}
