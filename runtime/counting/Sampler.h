//===- Sampler.h - Which allocations are recorded ---------------*- C++ -*-===//
//
// Go's rule: the bytes between samples are exponentially distributed, so a
// block of S bytes is recorded with probability 1 - exp(-S / rate).
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_COUNTING_SAMPLER_H
#define MEMPROF_RUNTIME_COUNTING_SAMPLER_H

#include "support/ThreadLocal.h"

#include <stddef.h>

namespace mprof::rt {

/// Until start-up. No thread's countdown is for this rate.
inline constexpr uint32_t UnknownRate = ~uint32_t{0};

/// The rate in force: 1 records everything, 0 nothing.
MEMPROF_LOCAL inline uint32_t SampleBytes = UnknownRate;

/// All that an unsampled allocation costs. False means "ask takeSample".
MEMPROF_INLINE bool skipsSample(size_t Size) {
  if (Size >= Local.Countdown || Local.SampleBytes != loadRelaxed(SampleBytes))
    return false;
  Local.Countdown -= Size;
  return true;
}

/// Returns the rate at which the block was picked, or 0 if it was not.
uint32_t takeSample(size_t Size);

/// A number from the calling thread's own sequence.
uint64_t randomBits();

/// Starts a new sequence and countdown, so that a child's are not its parent's.
void reseedThread();

/// How many blocks a sample stands for. At the rate 1 it is exactly 1.
double sampleWeight(double Size, uint32_t Rate);

/// Rounded to the nearest.
inline uint64_t scaled(uint64_t Count, double Weight) {
  return (static_cast<uint64_t>(2 * Weight * static_cast<double>(Count)) + 1) /
         2;
}

/// These need the runtime lock. `chooseRate` returns the rate chosen before.
uint32_t chooseRate(uint32_t Rate);
void pauseSampling();
/// Returns false if there was no pause.
bool resumeSampling();
/// For good, whatever is chosen later.
void stopSampling();

uint32_t chosenRate();
bool isSamplingStopped();

MEMPROF_LOCAL inline bool HasMissedBlocks;

/// Whether every block so far was recorded.
inline bool hasMissedNoBlock() { return !HasMissedBlocks; }

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_COUNTING_SAMPLER_H
