//===- Clock.cpp - The profile's time -------------------------------------===//

#include "system/Clock.h"

#include "system/NextSymbol.h"

namespace mprof::rt {
namespace {

decltype(&clock_gettime) ReadClock;
uint64_t StartMicros;

} // namespace

uint64_t microsOf(clockid_t Clock) {
  // Not the program's own: a test's fake clock must not tick for us.
  if (!ReadClock)
    ReadClock = nextSymbol("clock_gettime", clock_gettime);
  timespec Time = {};
  ReadClock(Clock, &Time);
  return Time.tv_sec * 1'000'000 + static_cast<uint32_t>(Time.tv_nsec) / 1000;
}

uint64_t restartClock() {
  StartMicros = microsOf(CLOCK_MONOTONIC);
  return microsOf(CLOCK_REALTIME);
}

uint64_t nowMicros() { return microsOf(CLOCK_MONOTONIC) - StartMicros; }

} // namespace mprof::rt
