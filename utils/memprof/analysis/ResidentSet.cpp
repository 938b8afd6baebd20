//===- ResidentSet.cpp - What the heap's figures leave out ----------------===//

#include "analysis/ResidentSet.h"

#include "analysis/Mappings.h"

#include <algorithm>

namespace mprof {
namespace {

// Sums are in floating point, where a damaged file cannot overflow them.

/// Code, libraries and stacks take less than this in an ordinary program.
constexpr double MinGapBytes = 16 << 20;
/// An allocator's header and rounding; glibc's smallest chunk is this large.
constexpr double BytesPerBlock = 32;
/// The runtime's block table adds up to a quarter of the heap's span.
constexpr double TableFactor = 1.25;
/// The runtime's buckets and contexts, for each record and each stack. It tells
/// its true size only at the end.
constexpr double BytesPerEntry = 512;
/// A heap of more samples than this is seldom estimated at under half its size.
constexpr double DoubtfulSamples = 8;

double real(uint64_t Figure) { return static_cast<double>(Figure); }

/// Blocks may have been most numerous at another time than the peak.
double spanOf(const Counts &C) {
  return real(C.AtPeak.Bytes) + BytesPerBlock * real(C.Maximum.Calls);
}

double heapCredit(const Profile &P, const Counts &Heap) {
  const double AtEnd = real(Heap.live().Bytes) + real(P.Run.System.HeapIdle);
  return TableFactor * std::max(spanOf(Heap), AtEnd);
}

double arenasCredit(const Profile &P, const std::vector<Counts> &Sums) {
  double Bytes = 0;
  for (AllocatorId Id = 1; Id < Sums.size(); ++Id)
    if (!P.Allocators[Id].isMappings())
      Bytes += spanOf(Sums[Id]);
  return Bytes;
}

double profilerCredit(const Profile &P) {
  uint64_t Rate = P.Run.SampleBytes;
  for (const Record &R : P.Records)
    Rate = std::max<uint64_t>(Rate, R.SampleBytes);
  const double Guess =
      BytesPerEntry * real(P.Records.size() + P.Stacks.size() - 1);
  return std::max(Guess, real(P.Run.System.ProfilerSys)) +
         (Rate > 1 ? DoubtfulSamples * real(Rate) : 0);
}

struct MappedBytes {
  uint64_t Usable = 0, Reserved = 0;
};

/// Upper bounds. A large reservation may set the peak while little else is
/// mapped, so each kind's figure at the peak will not do.
MappedBytes mostMapped(const Profile &P) {
  MappedBytes Most;
  uint64_t Peak = 0;
  for (const auto &[Kind, Sum] : splitMappings(P)) {
    uint64_t &Into =
        Kind == MappingKind::Reserved ? Most.Reserved : Most.Usable;
    Into = saturatingAdd(Into, Sum.Maximum.Bytes);
    Peak = saturatingAdd(Peak, Sum.AtPeak.Bytes);
  }
  return {std::min(Most.Usable, Peak), std::min(Most.Reserved, Peak)};
}

bool isMuchOf(double Part, double Whole) {
  return Part >= MinGapBytes && 2 * Part >= Whole;
}

} // namespace

ResidentGaps findResidentGaps(const Profile &P) {
  const std::vector<Counts> Sums = P.totalsByAllocator();
  const MappedBytes Mapped = mostMapped(P);
  const double Resident = real(P.Run.System.MaxRss),
               Heap = real(Sums[HeapAllocator].AtPeak.Bytes),
               Usable = real(Mapped.Usable);

  ResidentGaps Gaps;
  // A merged heap is a sum, and cannot be taken from one process's pages.
  const bool IsComparable = Resident != 0 && !P.Run.Merged;
  if (IsComparable ? isMuchOf(std::min(Usable, Resident - Heap), Resident)
                   : isMuchOf(Usable, Usable + Heap))
    Gaps.Mapped = Mapped.Usable;

  // Blocks are then known to be missing, for a reason of their own.
  if (P.Run.Blind || P.Run.Incomplete || P.Run.Forked || P.Run.SampleBytes == 0)
    return Gaps;
  // An arena's chunks usually lie in the heap or in a mapping.
  const double Gap = Resident - profilerCredit(P) -
                     std::max(heapCredit(P, Sums[HeapAllocator]) + Usable,
                              arenasCredit(P, Sums));
  if (isMuchOf(Gap, Resident)) {
    Gaps.Unexplained = static_cast<uint64_t>(std::min(Gap, 0x1p63));
    Gaps.MayBeReserved = 2 * real(Mapped.Reserved) >= Gap;
  }
  return Gaps;
}

} // namespace mprof
