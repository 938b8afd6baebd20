//===- WarningsTest.cpp - Text and warnings that do not fit ---------------===//

#include "Harness.h"

#include "support/Warnings.h"

#include "memprof/profile_format.h"

#include <string>

using namespace mprof;
using namespace mprof::rt;

namespace {

TEST(Text, DropsWhatDoesNotFitAndCountsIt) {
  for (size_t Capacity = 0; Capacity <= 7; ++Capacity) {
    std::string Buffer(8, '#');
    Text Out(Buffer.data(), Capacity);
    Out << "ab" << 123;
    const size_t Kept = std::clamp<size_t>(Capacity, 1, 6) - 1;
    EXPECT_EQ(Out.view(), std::string("ab123", Kept));
    EXPECT_EQ(Out.wholeLength(), 5U);
    EXPECT_EQ(Out.overflowed(), Capacity < 6);
    EXPECT_EQ(Buffer[Kept], Capacity ? '\0' : '#');
    EXPECT_EQ(Buffer[Capacity], '#');
  }
}

RUNTIME_TEST(Warnings, ALongLineIsCut) {
  warn(std::string_view(std::string(512, 'q')));
  warnAloud(std::string_view(std::string(1024, 'a')));
  EXPECT_EQ(warnings(),
            std::string(511, 'q') + "\n" + std::string(1023, 'a') + "\n");
}

RUNTIME_TEST(Warnings, QuietOnesLeaveAThirdOfTheRoom) {
  for (uint64_t I = 1000; I < 2000; ++I)
    warn(I);
  EXPECT_EQ(warnings().size(), 1235U);
  warnAloud("serious");
  EXPECT_TRUE(warnings().ends_with("serious\n"));
}

RUNTIME_TEST(Warnings, ALossIsMarkedEvenWithNoRoomForItsLine) {
  format::Header Header = {};
  keepWarningsIn(&Header);
  constexpr size_t Room = sizeof Header.Warnings - 1;
  const std::string First(1000, 'a'), Last(Room - First.size() - 2, 'b');
  for (const std::string &Line : {First, Last + "b", Last})
    warnAloud(std::string_view(Line));
  warnOfLoss("lost");
  EXPECT_EQ(Header.Warnings, First + "\n" + Last + "\n");
  EXPECT_TRUE(Header.Flags & format::Incomplete);
}

} // namespace
