// With Boost.Context, which switches stacks in assembly, each allocation has
// the stack of its own fiber.
//
// RUN: %profile_test -O0 -lboost_context
// RUN: %profile_test -O2 -lboost_context

#include <boost/context/fiber.hpp>
#define NOINLINE __attribute__((noinline))
using boost::context::fiber;

struct Ping {
  long serial;
};
struct Pong {
  long serial, delay;
};
struct Round {
  long a, b, c;
};
void *volatile sink;
volatile int turns;

NOINLINE static void yield(fiber &back) {
  back = std::move(back).resume();
  turns = turns + 1;
}

// EXPECT: type=Ping stack=sendPing<pinger not_in=ponger not_in=yield alloc_calls=1000 alloc_bytes=8000
NOINLINE static void sendPing(fiber &back) {
  yield(back);
  sink = new Ping;
}
static fiber pinger(fiber &&back) {
  for (int i = 0; i < 1000; ++i)
    sendPing(back);
  return std::move(back);
}

// EXPECT: type=Pong stack=sendPong<answer<ponger not_in=pinger not_in=yield alloc_calls=1000 alloc_bytes=16000
NOINLINE static void sendPong(fiber &back) {
  yield(back);
  sink = new Pong;
}
NOINLINE static void answer(fiber &back) {
  sendPong(back);
  turns = turns + 1;
}
static fiber ponger(fiber &&back) {
  for (int i = 0; i < 1000; ++i)
    answer(back);
  return std::move(back);
}

// EXPECT: type=Round stack=endRound<main$ alloc_calls=1001 alloc_bytes=24024
NOINLINE static void endRound() { sink = new Round; }

int main() {
  fiber first(pinger), second(ponger);
  while (first && second) {
    first = std::move(first).resume();
    second = std::move(second).resume();
    endRound();
  }
  return turns != 3000;
}
