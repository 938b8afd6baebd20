//===- BucketCacheTest.cpp - Size classes, and what an entry serves -------===//

#include "counting/BucketCache.h"

#include <gtest/gtest.h>

#include <map>
#include <memory>

using namespace mprof;
using namespace mprof::rt;

namespace {

constexpr Slot Site = 0x1000, Inner[InnerSlots] = {0x2000, 0x3000, 0x4000};

TEST(SizeClasses, EachEndsWhereTheNextStarts) {
  EXPECT_EQ(format::sizeClassOf(0), 0U);
  for (uint32_t Class = 0; Class < format::SizeClassCount; ++Class) {
    const uint64_t Largest = format::largestSizeIn(Class);
    EXPECT_EQ(format::sizeClassOf(Largest), Class);
    EXPECT_EQ(format::sizeClassOf(Largest + 1), Class + 1);
  }
}

TEST(BucketCache, SizesShareAnEntryOnlyWithinALargeClass) {
  const auto Cache = std::make_unique<BucketCache>();
  std::map<const CachedBucket *, size_t> FirstSizeIn;
  for (size_t Size = 0; Size <= CachedBucket::MaxSize + 2; ++Size) {
    const size_t First =
        FirstSizeIn
            .emplace(&Cache->entryFor(Site, Inner, RootContext, Size), Size)
            .first->second;
    const uint32_t Class = format::sizeClassOf(Size);
    ASSERT_EQ(First,
              Size < 126
                  ? Size
                  : std::max<size_t>(126, format::largestSizeIn(Class - 1) + 1))
        << Size;
  }
}

TEST(BucketCache, AnEntryServesWholeStepsUpTo65535) {
  CachedBucket Entry = {
      Site,   {Inner[0], Inner[1], Inner[2]}, RootContext, 0, 65529, 3, {},
      nullptr};
  const auto Serves = [&Entry](size_t Size) {
    return Entry.isFor(Site, Inner, RootContext, 0, Size);
  };
  for (size_t Size = 65520; Size < 65545; ++Size)
    EXPECT_EQ(Serves(Size), Size == 65529 || Size == 65532 || Size == 65535)
        << Size;
  EXPECT_FALSE(Serves(65529 + (size_t{1} << 32)));
  Entry.Step = 0;
  EXPECT_TRUE(Serves(65529));
  EXPECT_FALSE(Serves(65532));
}

} // namespace
