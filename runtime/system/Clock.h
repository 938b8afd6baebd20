//===- Clock.h - The profile's time -----------------------------*- C++ -*-===//

#ifndef MEMPROF_RUNTIME_SYSTEM_CLOCK_H
#define MEMPROF_RUNTIME_SYSTEM_CLOCK_H

#include <stdint.h>
#include <time.h>

namespace mprof::rt {

uint64_t microsOf(clockid_t Clock);

/// For good. The fine clock may make a system call or read the processor's
/// counter, which seccomp can forbid; the coarse one only reads memory.
void useCoarseClock();

/// Makes now the time 0, and returns it in microseconds since 1970.
uint64_t restartClock();

uint64_t nowMicros();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SYSTEM_CLOCK_H
