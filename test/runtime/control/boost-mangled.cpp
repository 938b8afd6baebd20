// From Boost 1.87 on, a fiber library switches through C++ functions. Here a
// library with those names stands in for that Boost.Context.
//
// RUN: %fresh_folder
// RUN: %plain_cxx -O2 -DCONTEXT -fPIC -shared %s -l:libboost_context.a \
// RUN:   -Wl,--exclude-libs,ALL -o libcontext.so
// RUN: %plain_cxx -DFIBERS -fPIC -shared %s ./libcontext.so -o libfibers.so
// RUN: %cxx -O2 %s ./libfibers.so ./libcontext.so -o prog && ./prog && %expect %s profiles

#include <cstddef>

namespace boost::context::detail {
struct transfer_t {
  void *from, *data;
};
transfer_t jump_fcontext(void *to, void *data);
transfer_t ontop_fcontext(void *to, void *data, transfer_t (*)(transfer_t));
void *make_fcontext(void *end, size_t bytes, void (*)(transfer_t));
} // namespace boost::context::detail
namespace detail = boost::context::detail;
using detail::transfer_t;

void start(void (*body)());
void swap(bool onTop);

#if defined(CONTEXT)
transfer_t jump(void *, void *) __asm__("jump_fcontext");
transfer_t ontop(void *, void *,
                 transfer_t (*)(transfer_t)) __asm__("ontop_fcontext");
void *make(void *, size_t, void (*)(transfer_t)) __asm__("make_fcontext");

transfer_t detail::jump_fcontext(void *to, void *data) {
  return jump(to, data);
}
transfer_t detail::ontop_fcontext(void *to, void *data,
                                  transfer_t (*first)(transfer_t)) {
  return ontop(to, data, first);
}
void *detail::make_fcontext(void *end, size_t bytes,
                            void (*enter)(transfer_t)) {
  return make(end, bytes, enter);
}
#elif defined(FIBERS)
static char stack[1 << 18];
static void *other;
static void (*task)();

void start(void (*body)()) {
  task = body;
  other = detail::make_fcontext(stack + sizeof stack, sizeof stack,
                                [](transfer_t first) {
                                  other = first.from;
                                  task();
                                });
}
void swap(bool onTop) {
  other = (onTop ? detail::ontop_fcontext(other, nullptr,
                                          [](transfer_t t) { return t; })
                 : detail::jump_fcontext(other, nullptr))
              .from;
}
#else
struct Ping {
  long serial;
};
struct Pong {
  long serial, delay;
};
void *volatile sink;

// EXPECT: type=Pong stack=answer$ alloc_calls=100
static void answer() {
  for (int i = 0;; ++i) {
    sink = new Pong;
    swap(i % 2);
  }
}

// EXPECT: type=Ping stack=ask<main$ alloc_calls=100
__attribute__((noinline)) static void ask(int i) {
  swap(i % 3 == 1);
  sink = new Ping;
}

int main() {
  start(answer);
  for (int i = 0; i < 100; ++i)
    ask(i);
}
#endif
