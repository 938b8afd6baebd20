//===- FullTimeline.cpp - The timeline from start to end ------------------===//

#include "export/FullTimeline.h"

#include "model/Metric.h"

#include <algorithm>

namespace mprof {
namespace {

/// A point like the runtime's own, but worked out from the records.
TimelinePoint pointOf(const Profile &P, AllocatorId Allocator, Metric Which,
                      uint64_t Micros) {
  TimelinePoint Point{Micros, 0, {}};
  std::vector<uint64_t> BytesOf(P.Types.size());
  for (const Record &R : P.Records) {
    if (R.Allocator != Allocator)
      continue;
    const uint64_t Bytes = valueOf(R.Figures, Which);
    Point.LiveBytes = saturatingAdd(Point.LiveBytes, Bytes);
    BytesOf[R.Type] = saturatingAdd(BytesOf[R.Type], Bytes);
  }
  for (TypeId Id = UnknownType + 1; Id < BytesOf.size(); ++Id)
    if (BytesOf[Id] != 0)
      Point.Types.push_back({Id, BytesOf[Id]});
  std::ranges::stable_sort(Point.Types, std::greater{}, &TypeShare::Bytes);
  if (Point.Types.size() > format::TimelinePoint::TypeCount)
    Point.Types.resize(format::TimelinePoint::TypeCount);
  return Point;
}

/// Threads and sampling can leave a recorded point a little above the peak.
TimelinePoint cappedAt(TimelinePoint Point, uint64_t PeakBytes) {
  Point.LiveBytes = std::min(Point.LiveBytes, PeakBytes);
  uint64_t Room = Point.LiveBytes;
  for (TypeShare &Share : Point.Types) {
    Share.Bytes = std::min(Share.Bytes, Room);
    Room -= Share.Bytes;
  }
  return Point;
}

} // namespace

FullTimeline fullTimeline(const Profile &P, AllocatorId Allocator) {
  const mprof::Allocator &Own = P.Allocators[Allocator];
  const TimelinePoint Peak =
      pointOf(P, Allocator, Metric::Peak, Own.PeakMicros);

  std::vector<TimelinePoint> Points(1);
  for (const TimelinePoint &Point : Own.Timeline)
    Points.push_back(cappedAt(Point, Peak.LiveBytes));

  const auto Place = Points.insert(
      std::ranges::upper_bound(Points, Peak.Micros, {}, &TimelinePoint::Micros),
      Peak);
  const auto PeakIndex = static_cast<size_t>(Place - Points.begin());

  const uint64_t End = std::max(P.Run.DurationMicros, Points.back().Micros);
  Points.push_back(pointOf(P, Allocator, Metric::Live, End));
  return {std::move(Points), PeakIndex};
}

} // namespace mprof
