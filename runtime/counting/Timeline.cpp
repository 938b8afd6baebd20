//===- Timeline.cpp - Live bytes over time --------------------------------===//

#include "counting/Timeline.h"

#include "counting/Peak.h"
#include "support/Lock.h"
#include "system/Clock.h"
#include "tables/FlatMap.h"

#include <algorithm>

namespace mprof::rt {
namespace {

using format::TimelinePoint;

constexpr uint32_t Capacity = 256;
constexpr uint64_t FirstIntervalMicros = 100;

/// A point takes a pass over all buckets. Waiting this many times as long as
/// that took keeps its share of the run small.
constexpr uint64_t RestFactor = 300;

/// One `malloc` looks at no more buckets than this. A longer pass is spread
/// over several, with a pause after each in which other threads get the lock.
constexpr size_t BucketsPerStep = 1024;
constexpr uint64_t PauseMicros = 200;

/// The header's time moves in steps, so that threads seldom write it.
constexpr uint64_t LatestStepMicros = 20;

format::Timeline *Timeline;
uint64_t IntervalMicros, DueMicros;

/// The pass over the buckets that is under way.
struct {
  const Bucket *Next; ///< Null between passes.
  FlatMap<const Type *, uint64_t> BytesByType;
  uint64_t Bytes, SpentMicros;
} Pass;

TimelinePoint *points() {
  return reinterpret_cast<TimelinePoint *>(Timeline + 1);
}

void keepIfLarge(TimelinePoint &Point, const Type &T, uint64_t Bytes) {
  size_t At = TimelinePoint::TypeCount - 1;
  if (Bytes <= Point.TypeBytes[At])
    return;
  for (; At > 0 && Point.TypeBytes[At - 1] < Bytes; --At) {
    Point.TypeBytes[At] = Point.TypeBytes[At - 1];
    Point.Types[At] = Point.Types[At - 1];
  }
  Point.TypeBytes[At] = Bytes;
  Point.Types[At] = T.InFile.Ref;
}

void startPass() {
  flushAllLiveBytes();
  Pass.BytesByType.reset();
  Pass.Bytes = Pass.SpentMicros = 0;
  storeRelease(Pass.Next, allBuckets());
}

void continuePass() {
  const Bucket *B = Pass.Next;
  for (size_t Seen = 0; B && Seen < BucketsPerStep; ++Seen, B = B->Next) {
    const format::Amount Live = format::liveIn(*B->Counts);
    if (B->Key.Arena || Live.Bytes == 0)
      continue;
    const uint64_t Bytes = B->estimate(Live).Bytes;
    Pass.Bytes += Bytes;
    if (uint64_t *OfType =
            B->Key.Type ? Pass.BytesByType.insert(B->Key.Type) : nullptr)
      *OfType += Bytes;
  }
  Pass.Next = B;
}

/// A pass in steps has seen the buckets at different times. The total is then
/// the heap's own, and the types are scaled down if they exceed it.
TimelinePoint finishPass(bool WasInSteps) {
  TimelinePoint Point = {};
  Point.LiveBytes = WasInSteps ? heapLevel().LiveBytes : Pass.Bytes;
  Pass.BytesByType.forEach([&Point](const Type *T, uint64_t Bytes) {
    if (Pass.Bytes > Point.LiveBytes)
      Bytes = static_cast<uint64_t>(static_cast<double>(Bytes) /
                                    static_cast<double>(Pass.Bytes) *
                                    static_cast<double>(Point.LiveBytes));
    keepIfLarge(Point, *T, Bytes);
  });
  return Point;
}

void append(TimelinePoint Point, uint64_t Micros) {
  if (Timeline->Count == Capacity) {
    for (size_t I = 1; I < Capacity / 2; ++I)
      points()[I] = points()[2 * I];
    storeRelease(Timeline->Count, Capacity / 2);
    IntervalMicros = std::max(IntervalMicros, Micros / (Capacity / 2));
  }
  Point.Micros = Micros;
  points()[Timeline->Count] = Point;
  storeRelease(Timeline->Count, Timeline->Count + 1);
}

/// `Before` is the time of the last tick, since when little has changed.
MEMPROF_COLD void addPoint(uint64_t Before, uint64_t Now) {
  const RuntimeLock Locked;
  if (Now < DueMicros)
    return;
  storeRelaxed(DueMicros, Now + PauseMicros);
  if (!Timeline)
    Timeline = recordAt<format::Timeline>(
        appendRecord(format::Timeline{{format::Kind::Timeline, 0}, 0, 0},
                     Capacity * sizeof(TimelinePoint)));
  if (!Timeline)
    return storeRelaxed(DueMicros, UINT64_MAX);
  const bool IsInSteps = Pass.Next;
  if (!IsInSteps)
    startPass();
  const uint64_t Start = nowMicros();
  continuePass();
  const uint64_t End = nowMicros();
  Pass.SpentMicros += End - Start;
  if (Pass.Next)
    return storeRelaxed(DueMicros, End + PauseMicros);

  const TimelinePoint Point = finishPass(IsInSteps);
  // A thread that lost the processor meanwhile must not end the timeline.
  const uint64_t Rest =
      std::min(Pass.SpentMicros * RestFactor, Now + IntervalMicros);
  if (Before + IntervalMicros < Now &&
      (!Timeline->Count || points()[Timeline->Count - 1].Micros < Before))
    append(Point, Before);
  append(Point, Now);
  storeRelaxed(DueMicros, Now + std::max(IntervalMicros, Rest));
}

} // namespace

uint64_t tick() {
  const uint64_t Now = nowMicros();
  uint64_t &Latest = profileHeader().LatestMicros;
  const uint64_t Before = loadRelaxed(Latest);
  if (Now >= Before + LatestStepMicros) {
    storeRelaxed(Latest, Now);
    if (Now >= loadRelaxed(DueMicros))
      addPoint(Before, Now);
  }
  return Now;
}

void resetTimeline() {
  Timeline = nullptr;
  Pass.Next = nullptr;
  IntervalMicros = DueMicros = FirstIntervalMicros;
}

} // namespace mprof::rt
