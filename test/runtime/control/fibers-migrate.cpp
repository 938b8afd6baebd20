// Boost.Fiber switches inside its own library, and moves fibers between
// threads. Each block still has the stack of its own fiber.
//
// RUN: %profile_test -O1 -pthread -lboost_fiber -lboost_context

#include <boost/fiber/algo/shared_work.hpp>
#include <boost/fiber/fiber.hpp>
#include <boost/fiber/operations.hpp>

#include <atomic>
#include <thread>

struct Read {
  long a;
};
struct Write {
  long a, b;
};
std::atomic<void *> sink;
static std::atomic<int> running(20);

template <class T> __attribute__((noinline)) static void step() {
  boost::this_fiber::yield();
  sink = new T;
}

// EXPECT: type=Read stack=step<reader not_in=writer not_in=main alloc_calls=10000
static void reader() {
  for (int i = 0; i < 1000; ++i)
    step<Read>();
  --running;
}

// EXPECT: type=Write stack=step<writer not_in=reader not_in=main alloc_calls=10000
static void writer() {
  for (int i = 0; i < 1000; ++i)
    step<Write>();
  --running;
}

static void work() {
  while (running)
    boost::this_fiber::yield();
}

int main() {
  using namespace boost::fibers;
  use_scheduling_algorithm<algo::shared_work>();
  std::thread other([] {
    use_scheduling_algorithm<algo::shared_work>();
    work();
  });
  for (int i = 0; i < 20; ++i)
    fiber(i % 2 ? reader : writer).detach();
  work();
  other.join();
}
