//===- WaitingTest.cpp - Where the runtime stops spinning -----------------===//

#include "Harness.h"

#include "support/Lock.h"

#include <fcntl.h>
#include <unistd.h>

#include <thread>
#include <vector>

using namespace mprof::rt;

namespace {

RUNTIME_TEST(Waiting, EveryThreadThatSleepsOnALockIsWoken) {
  Lock Guard;
  const auto &Word = reinterpret_cast<const uint32_t &>(Guard);
  int Turns = 0;
  std::vector<std::jthread> Threads;
  {
    const LockScope Held(&Guard, LockRank::Peak);
    const uint32_t Uncontended = loadRelaxed(Word);
    while (Threads.size() < 8)
      Threads.emplace_back([&] {
        for (int I = 0; I < 100; ++I) {
          const LockScope Taken(&Guard, LockRank::Peak);
          const int Seen = Turns;
          std::this_thread::yield();
          Turns = Seen + 1;
        }
      });
    // A thread marks the word when it has spun enough.
    while (loadRelaxed(Word) == Uncontended)
      std::this_thread::yield();
    EXPECT_EQ(Turns, 0);
  }
  Threads.clear();
  EXPECT_EQ(Turns, 800);
  EXPECT_FALSE(Guard.isHeld());
}

RUNTIME_TEST(Waiting, ACallThatBlocksDoesNotHoldUpANewFilter) {
  int Ends[2];
  ASSERT_EQ(pipe(Ends), 0);
  std::vector<char> Bytes(2 * fcntl(Ends[0], F_GETPIPE_SZ));
  long Written = 0;
  std::thread Writer([&Written, Ends, Bytes] {
    Written = systemCall(SYS_write, Ends[1], Bytes.data(), Bytes.size());
    close(Ends[1]);
  });
  // The write has begun, and cannot end.
  ASSERT_EQ(read(Ends[0], Bytes.data(), 1), 1);
  awaitCallsUnderWay();
  while (read(Ends[0], Bytes.data(), Bytes.size()) > 0) {
  }
  Writer.join();
  EXPECT_EQ(Written, static_cast<long>(Bytes.size()));
}

} // namespace
