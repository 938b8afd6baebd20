//===- ProfileFileTest.cpp - Segments, and a profile that is full ---------===//
//
// No run is joined, so the records go to anonymous memory.
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

#include "profile/ProfileFile.h"
#include "profile/Publish.h"
#include "support/Lock.h"

#include <string>

using namespace mprof;
using namespace mprof::rt;

namespace {

constexpr size_t HeaderBytes = sizeof(format::Header);

/// Returns the record's offset, or 0.
size_t append(size_t Bytes) {
  const format::Record Head = {format::Kind::String, 0};
  return size_t{appendRecord(Head, Bytes - sizeof Head)} *
         format::RecordAlignment;
}

bool isIncomplete() { return profileHeader().Flags & format::Incomplete; }

RUNTIME_TEST(ProfileFile, ARecordMayEndWithItsSegmentButNotCrossIt) {
  const RuntimeLock Locked;
  ASSERT_TRUE(openProfile());
  EXPECT_EQ(append(SegmentBytes - HeaderBytes), HeaderBytes);
  EXPECT_EQ(append(SegmentBytes - 8), SegmentBytes);
  EXPECT_EQ(append(16), 2 * SegmentBytes);
  const auto *Gap =
      reinterpret_cast<format::Record *>(profileAt(2 * SegmentBytes - 8));
  EXPECT_EQ(Gap->Kind, format::Kind::Padding);
  EXPECT_EQ(Gap->Bytes, 8U);
  EXPECT_EQ(profileHeader().UsedBytes, 2 * SegmentBytes + 16);
}

RUNTIME_TEST(ProfileFile, ARecordLargerThanASegmentIsRefused) {
  const RuntimeLock Locked;
  ASSERT_TRUE(openProfile());
  EXPECT_EQ(append(SegmentBytes), SegmentBytes);
  EXPECT_FALSE(isIncomplete());
  EXPECT_EQ(append(SegmentBytes + 1), 0U);
  EXPECT_TRUE(isIncomplete());
  EXPECT_EQ(append(8), 2 * SegmentBytes);
}

RUNTIME_TEST(ProfileFile, ANameIsCutToFitASegment) {
  const RuntimeLock Locked;
  ASSERT_TRUE(openProfile());
  constexpr size_t Longest = SegmentBytes - sizeof(format::String);
  for (const size_t Length : {Longest - 1, Longest, Longest + 1}) {
    const auto *Written =
        recordAt<format::String>(publish(internName(std::string(Length, 'x'))));
    ASSERT_NE(Written, nullptr);
    EXPECT_EQ(Written->Length, std::min(Length, Longest));
  }
}

RUNTIME_TEST(ProfileFile, IsUsedToItsLastByteAndThenMarkedIncomplete) {
  const RuntimeLock Locked;
  ASSERT_TRUE(openProfile());
  for (size_t At = SegmentBytes; At < MaxProfileBytes; At += SegmentBytes)
    ASSERT_EQ(append(SegmentBytes - 8), At);
  EXPECT_EQ(append(8), MaxProfileBytes - 8);
  EXPECT_FALSE(isIncomplete());
  EXPECT_EQ(append(8), 0U);
  EXPECT_TRUE(isIncomplete());
  EXPECT_TRUE(hasWarned("the profile is full"));
}

} // namespace
