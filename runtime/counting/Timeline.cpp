//===- Timeline.cpp - Live bytes over time --------------------------------===//

#include "counting/Timeline.h"

#include "counting/Peak.h"
#include "support/Lock.h"
#include "system/Clock.h"

#include <algorithm>

namespace mprof::rt {
namespace {

using format::TimelinePoint;

constexpr uint32_t Capacity = 256;
constexpr uint64_t FirstIntervalMicros = 100;

/// A point takes a pass over all buckets. Waiting this many times as long as
/// that took keeps its share of the run small.
constexpr uint64_t RestFactor = 300;

/// The header's time moves in steps, so that threads seldom write it.
constexpr uint64_t LatestStepMicros = 20;

format::Timeline *Timeline;
uint64_t IntervalMicros, DueMicros;

TimelinePoint *points() {
  return reinterpret_cast<TimelinePoint *>(Timeline + 1);
}

void keepIfLarge(TimelinePoint &Point, const Type &T) {
  size_t At = TimelinePoint::TypeCount - 1;
  if (T.Tally <= Point.TypeBytes[At])
    return;
  for (; At > 0 && Point.TypeBytes[At - 1] < T.Tally; --At) {
    Point.TypeBytes[At] = Point.TypeBytes[At - 1];
    Point.Types[At] = Point.Types[At - 1];
  }
  Point.TypeBytes[At] = T.Tally;
  Point.Types[At] = T.InFile.Ref;
}

TimelinePoint measure() {
  TimelinePoint Point = {};
  for (const Bucket *B = allBuckets(); B; B = B->Next) {
    const format::Amount Live = format::liveIn(*B->Counts);
    if (B->Key.Arena || Live.Bytes == 0)
      continue;
    const uint64_t Bytes = B->estimate(Live).Bytes;
    Point.LiveBytes += Bytes;
    if (B->Key.Type)
      B->Key.Type->Tally += Bytes;
  }
  for (const Bucket *B = allBuckets(); B; B = B->Next) {
    if (const Type *T = B->Key.Type; T && T->Tally) {
      keepIfLarge(Point, *T);
      T->Tally = 0;
    }
  }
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
  storeRelaxed(DueMicros, UINT64_MAX);
  if (!Timeline)
    Timeline = recordAt<format::Timeline>(
        appendRecord(format::Timeline{{format::Kind::Timeline, 0}, 0, 0},
                     Capacity * sizeof(TimelinePoint)));
  if (!Timeline)
    return;
  flushAllLiveBytes();
  const uint64_t Start = nowMicros();
  const TimelinePoint Point = measure();
  // A thread that lost the processor meanwhile must not end the timeline.
  const uint64_t Rest =
      std::min((nowMicros() - Start) * RestFactor, Now + IntervalMicros);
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
  IntervalMicros = DueMicros = FirstIntervalMicros;
}

} // namespace mprof::rt
