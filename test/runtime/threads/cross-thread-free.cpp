// Blocks freed by other threads, whose addresses are reused at once, are each
// credited to their own record.
//
// DEFINE: %{opt} = -O0
// DEFINE: %{check} = %fresh_folder \
// DEFINE:   && %cxx %{opt} -pthread %s -o prog \
// DEFINE:   && GLIBC_TUNABLES=glibc.malloc.arena_max=1:glibc.malloc.tcache_count=0 ./prog \
// DEFINE:   && %expect %s profiles
// RUN: %{check}
// REDEFINE: %{opt} = -O2
// RUN: %{check}

// With one arena and no per-thread cache, glibc hands a freed address straight to the next thread that asks.
#include <atomic>
#include <thread>
#define NOINLINE __attribute__((noinline))

struct Message {
  long value;
};
struct Order : Message {
  long price;
};
struct Quote : Message {
  long bid, ask;
};
static std::atomic<Message *> orders[8], quotes[8];
static std::atomic<long> received;

// EXPECT: type=Order in=postOrder not_in=postQuote alloc_calls=200000 alloc_bytes=3200000 free_bytes=3200000
NOINLINE static void postOrder(int slot) {
  Message *old = orders[slot].exchange(new Order{{1}, 0});
  if (old)
    received += old->value;
  delete static_cast<Order *>(old);
}

// EXPECT: type=Quote in=postQuote not_in=postOrder alloc_calls=200000 alloc_bytes=4800000 free_bytes=4800000
NOINLINE static void postQuote(int slot) {
  Message *old = quotes[slot].exchange(new Quote{{2}, 0, 0});
  if (old)
    received += old->value;
  delete static_cast<Quote *>(old);
}

static void trade() {
  for (int i = 0; i < 50000; ++i) {
    postOrder(i % 8);
    postQuote(i % 8);
  }
}

int main() {
  std::thread traders[4];
  for (std::thread &trader : traders)
    trader = std::thread(trade);
  for (std::thread &trader : traders)
    trader.join();
  for (auto &slot : orders)
    delete static_cast<Order *>(slot.load());
  for (auto &slot : quotes)
    delete static_cast<Quote *>(slot.load());
  return received != 3 * (200000 - 8);
}
