//===- Clock.cpp - The profile's time -------------------------------------===//

#include "system/Clock.h"

#include "support/Support.h"
#include "system/NextSymbol.h"

#include <algorithm>

namespace mprof::rt {
namespace {

decltype(&clock_gettime) ReadClock;
uint64_t StartMicros;

/// When the coarse clock, which lags, took over. Zero until then.
uint64_t CoarseSinceMicros;

} // namespace

uint64_t microsOf(clockid_t Clock) {
  // Not the program's own: a test's fake clock must not tick for us.
  if (!ReadClock)
    ReadClock = nextSymbol("clock_gettime", clock_gettime);
  const uint64_t Since = loadRelaxed(CoarseSinceMicros);
  if (Since) [[unlikely]]
    Clock = Clock == CLOCK_REALTIME ? CLOCK_REALTIME_COARSE
                                    : CLOCK_MONOTONIC_COARSE;
  timespec Time = {};
  ReadClock(Clock, &Time);
  return std::max<uint64_t>(Since,
                            Time.tv_sec * 1'000'000 +
                                static_cast<uint32_t>(Time.tv_nsec) / 1000);
}

void useCoarseClock() {
  storeRelaxed(CoarseSinceMicros, microsOf(CLOCK_MONOTONIC));
}

uint64_t restartClock() {
  StartMicros = microsOf(CLOCK_MONOTONIC);
  return microsOf(CLOCK_REALTIME);
}

uint64_t nowMicros() { return microsOf(CLOCK_MONOTONIC) - StartMicros; }

} // namespace mprof::rt
