//===- ScanFileTest.cpp - Scans in files and in sums ----------------------===//

#include "export/Formats.h"
#include "file/Reader.h"
#include "file/Writer.h"
#include "model/Merger.h"
#include "model/Scans.h"

#include "llvm/Support/raw_ostream.h"

#include <gtest/gtest.h>

#include <cstring>

namespace mprof {
namespace {

std::string fileOf(const Profile &P) {
  std::string Bytes;
  llvm::raw_string_ostream Out(Bytes);
  writeProfile(P, Out);
  return Bytes;
}

std::string jsonOf(const Profile &P) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  exportJson(P, {}, Out);
  return Text;
}

std::string scansIn(const Profile &P) {
  const std::string Text = jsonOf(P);
  return Text.substr(Text.find("\"scans\""));
}

TypeId addNamedType(ProfileBuilder &Builder, std::string_view Name) {
  Type T;
  T.Name = Name;
  T.Size = 8;
  return Builder.addType(T);
}

/// `Shift` other types and stacks come first, so that the ids differ.
Profile scannedProfile(uint32_t Pid = 7, int Shift = 0) {
  ProfileBuilder Builder;
  Builder.run() = {.Command = "./app", .Pid = Pid, .Finished = true};
  for (int At = 0; At < Shift; ++At) {
    addNamedType(Builder, "Other" + std::to_string(At));
    Builder.addStack(EmptyStack, Builder.addLocation("other", "b.c", At));
    Builder.addLabels({{"other", std::to_string(At)}});
  }
  const TypeId Node = addNamedType(Builder, "Node");
  const StackId Main =
      Builder.addStack(EmptyStack, Builder.addLocation("main", "a.c", 3));
  const LabelSetId Region = Builder.addLabels({{"region", "load"}});
  Builder.addScan(
      {"exit",
       Pid,
       1234,
       true,
       {"a warning"},
       {{},
        {0, "server"},
        {1, "Server::nodes"},
        {2, ""},
        {0, "(lost)"},
        {4, ""},
        {5, "Node::next"}},
       {{3, Reach::Reachable, true, Node, Main, Region, 1, 2, 1ULL << 40, 4, 5},
        {5, Reach::Lost, false, Node, Main, 0, 6, 6, 48},
        {6, Reach::Indirect, false, UnknownType, EmptyStack, 0, 6, 6, 60}},
       {{{"Node::next", "Node::back"}, 6, 108, 5}},
       MemoryAccount{55, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}}});
  return Builder.finish();
}

TEST(ScanFile, KeepsEveryField) {
  const Profile P = scannedProfile(), Read = parseProfile(fileOf(P));
  EXPECT_EQ(jsonOf(Read), jsonOf(P));
  EXPECT_EQ(fileOf(Read), fileOf(P));
  EXPECT_NE(scansIn(Read).find(
                R"({"state":"reachable","path":["server","Server::nodes"],)"
                R"("shared":true,"type":"Node","type_size":8,)"
                R"("labels":{"region":"load"},"calls":1,"objects":2,)"
                R"("bytes":1099511627776,"unused_bytes":4,"pinned_bytes":5,)"
                R"("stack":[{"function":"main","file":"a.c","line":3}]})"),
            std::string::npos);
  EXPECT_NE(scansIn(Read).find(
                R"("cycles":[{"members":["Node::next","Node::back"],"count":6,)"
                R"("bytes":108}],"memory":{"rss":55,"parts":{"live":1,)"),
            std::string::npos);
}

TEST(ScanFile, FiftyThousandHoldingsFitInAMebibyte) {
  Profile P = scannedProfile();
  Scan &S = P.Scans[0];
  for (PlaceId At = 0; At < 50000; ++At) {
    S.Places.push_back({At % 8 ? PlaceId(S.Places.size() - 1) : 1,
                        "Session::member" + std::to_string(At % 100)});
    S.Holdings.push_back({PlaceId(S.Places.size() - 1), Reach::Reachable, false,
                          1, 1, 0, 100, 100, 9600});
  }
  const std::string Bytes = fileOf(P);
  EXPECT_LT(Bytes.size(), 1U << 20);
  EXPECT_EQ(parseProfile(Bytes).Scans[0].Holdings.size(), S.Holdings.size());
}

void expectDamaged(const std::string &Bytes) {
  const Profile Read = parseProfile(Bytes);
  ASSERT_EQ(Read.Scans.size(), 1U);
  EXPECT_FALSE(Read.Scans[0].HasVerdict);
  EXPECT_TRUE(Read.Scans[0].Holdings.empty());
  EXPECT_EQ(Read.Scans[0].Warnings.size(), 1U);
  EXPECT_EQ(Read.Warnings.size(), 1U);
}

TEST(ScanFile, ABrokenRuleCostsTheVerdict) {
  void (*const Breaks[])(Scan &) = {
      [](Scan &S) { S.Places[2].Parent = 3; },
      [](Scan &S) { S.Places[1].Step.clear(); },
      [](Scan &S) { S.Holdings[0].Place = NoPlace; },
      [](Scan &S) { S.Holdings[0].Place = 4; },
      [](Scan &S) { S.Holdings[0].Place = S.Places.size(); },
      [](Scan &S) { S.Holdings[0].State = Reach::Lost; },
      [](Scan &S) { S.Holdings[1].State = Reach::Reachable; },
      [](Scan &S) { S.Holdings[2].State = Reach::Lost; },
      [](Scan &S) { S.Holdings[2].State = static_cast<Reach>(3); },
      [](Scan &S) { S.Cycles[0].Place = 6; },
      [](Scan &S) { S.Cycles[0].Place = S.Places.size(); },
      [](Scan &S) { S.HasVerdict = false; },
  };
  for (const auto &Break : Breaks) {
    SCOPED_TRACE(&Break - Breaks);
    Profile P = scannedProfile();
    Break(P.Scans[0]);
    expectDamaged(fileOf(P));
  }
}

TEST(ScanFile, AShortRecordCostsTheVerdict) {
  const std::string Whole = fileOf(scannedProfile());
  format::Record Head = {};
  size_t Last = sizeof(format::Header);
  for (; Head.Kind != format::Kind::Scan;
       std::memcpy(&Head, &Whole[Last], sizeof Head))
    Last += Head.Bytes;
  while ((Head.Bytes -= format::RecordAlignment) != 0) {
    std::string Bytes = Whole.substr(0, Last + Head.Bytes);
    const uint64_t Used = Bytes.size();
    std::memcpy(&Bytes[Last], &Head, sizeof Head);
    std::memcpy(&Bytes[offsetof(format::Header, UsedBytes)], &Used, 8);
    expectDamaged(Bytes);
  }
}

TEST(ScanFile, SharedTextIsBounded) {
  Profile P = scannedProfile();
  std::vector<Place> &Places = P.Scans[0].Places;
  Places.resize(20, {1, std::string(1 << 20, 'x')});
  EXPECT_TRUE(parseProfile(fileOf(P)).Scans[0].HasVerdict);
  Places.resize(30, Places.back());
  expectDamaged(fileOf(P));
}

TEST(ScanFile, APlaceHasOneType) {
  Profile P = scannedProfile();
  P.Scans[0].Holdings.push_back({.Place = 3, .Calls = 1});
  const Profile Read = parseProfile(fileOf(P));
  EXPECT_NE(Read.Scans[0].Holdings.back().Place, 3U);
  EXPECT_EQ(scansIn(Read), scansIn(P));
}

TEST(ScanFile, ASumKnowsEachProcess) {
  ProfileBuilder Unscanned;
  Unscanned.run() = {.Command = "./helper", .Pid = 9};
  Unscanned.addStack(EmptyStack, Unscanned.addLocation("main", "helper.c", 1));
  Merger Inner, Outer;
  Inner.add(Unscanned.finish());
  Inner.add(scannedProfile(7, 2));
  Outer.add(scannedProfile(7));
  Outer.add(parseProfile(fileOf(Inner.finish())));
  const Profile Sum = parseProfile(fileOf(Outer.finish()));

  std::string Found;
  for (const ScannedProcess &Process : processesOf(Sum))
    Found += std::string(Process.Command) + ' ' + std::to_string(Process.Pid) +
             (Process.Finished ? " finished " : " ") +
             std::to_string(scansOf(Sum, Process).size()) + ';';
  EXPECT_EQ(Found, "./app 7 finished 1;./helper 9 0;./app 7 finished 1;");

  Profile Twice = scannedProfile();
  Twice.Scans.push_back(Twice.Scans[0]);
  EXPECT_EQ(scansIn(Sum), scansIn(Twice));
}

TEST(ScanFile, AFunctionHasOneModuleOrNone) {
  const auto ModuleAfter = [](std::initializer_list<std::string_view> Modules) {
    Merger Sum;
    for (const std::string_view Module : Modules) {
      Profile P = scannedProfile();
      P.Functions.back().Module = Module;
      Sum.add(P);
    }
    return std::string(
        parseProfile(fileOf(Sum.finish())).Functions.back().Module);
  };
  EXPECT_EQ(ModuleAfter({"", "/lib/a.so", "/lib/a.so"}), "/lib/a.so");
  EXPECT_EQ(ModuleAfter({"/lib/a.so", "/lib/b.so", "/lib/a.so"}), "");
}

TEST(ScanFile, AddingScansLosesNothing) {
  ProfileBuilder Builder;
  Builder.run() = {.Command = "./app",
                   .Pid = 7,
                   .RunId = 8,
                   .DurationMicros = 90,
                   .Forked = true,
                   .Unused = true,
                   .PidNamespace = 11};
  const TypeId Held = addNamedType(Builder, "Held");
  const AllocatorId Arena = Builder.addArena("bump", "frames");
  Counts C;
  C.Allocated = C.AtPeak = {3, 3, 24};
  Builder.addRecord({.Type = Held, .SizeClass = 8}, C);
  Builder.addRecord({.Allocator = Arena, .SampleBytes = 64, .SizeClass = 8}, C);
  Builder.allocator(Arena).PeakMicros = 40;
  Builder.addTimelinePoint({20, 16, {{Held, 8}}});
  Builder.addTimelinePoint({30, 8, {}}, Arena);
  Builder.addCounter("requests", 5);
  Builder.addWarning("a warning");
  const Profile Own = Builder.finish();

  EXPECT_EQ(fileOf(withScans(Own, ProfileBuilder().finish())), fileOf(Own));
  const Profile Once = withScans(Own, scannedProfile(7, 3));
  EXPECT_EQ(scansIn(Once), scansIn(scannedProfile()));
  const Profile Read = parseProfile(fileOf(withScans(Once, scannedProfile())));
  EXPECT_EQ(Read.Scans.size(), 2U);
  EXPECT_TRUE(Read.Run.Unused);
  EXPECT_EQ(Read.Run.PidNamespace, 11U);
}

} // namespace
} // namespace mprof
