//===- ShapesTest.cpp - Records and files that cannot be trusted ----------===//

#include "shapes/ShapeCatalog.h"
#include "shapes/ShapeTable.h"
#include "shapes/VariableNames.h"

#include <gtest/gtest.h>

namespace mprof {
namespace {

using shapes::PartRecord;

class ShapeRecords : public testing::Test {
protected:
  void add(shapes::Id Self, uint64_t Size, std::vector<PartRecord> Parts) {
    Table.add(Texts.emplace_back(shapes::encode(shapes::ShapeRecord{
        .Self = Self, .Size = Size, .Name = "T", .Parts = std::move(Parts)})));
  }

  const Shape *find(shapes::Id Self, uint64_t Offset = 0,
                    uint64_t Size = 1 << 20) {
    return Table.ofVariable({.Of = Self, .Offset = Offset, .Size = Size});
  }

  static PartRecord embedded(shapes::Id Of) {
    return {.Kind = PartKind::Embedded, .Of = Of};
  }

  std::deque<std::string> Texts;
  ShapeTable Table;
};

TEST_F(ShapeRecords, MayPointToThemselvesButNotEmbedThemselves) {
  add(2, 16, {embedded(2), {.Offset = 8, .Step = "next", .Of = 2}});
  const Shape *Read = find(2);
  ASSERT_EQ(Read->Parts.size(), 1U);
  EXPECT_EQ(Read->Parts[0].Of, Read);
  EXPECT_EQ(Read->Parts[0].Step, "T::next");
}

TEST_F(ShapeRecords, EmbedAtMost64Deep) {
  add(2, 8, {{}});
  for (shapes::Id Self = 3; Self <= 66; ++Self)
    add(Self, 8, {embedded(Self - 1)});
  EXPECT_NE(find(65), nullptr);
  EXPECT_EQ(find(66), nullptr);
}

TEST_F(ShapeRecords, HaveNoPartsOutsideThem) {
  add(2, 16,
      {{.Count = 3},
       {.When = Guard{16, 1, 1}},
       {.Used = Usage::Length, .UsedAt = 16},
       {.Used = Usage::Length, .LimitAt = 16},
       {.Count = 2, .Step = "fits"},
       {.Offset = 16},
       {.Offset = 16, .Count = 0, .Step = "tail"}});
  const Shape *Read = find(2);
  ASSERT_EQ(Read->Parts.size(), 2U);
  EXPECT_EQ(Read->Parts[0].Step, "T::fits");
  EXPECT_EQ(Read->Parts[1].Step, "T::tail");
}

TEST_F(ShapeRecords, CompleteEachOtherUnlessTheyDisagree) {
  add(3, 8, {{}});
  add(2, 16, {{}, {.Offset = 8, .Of = 3}});
  add(2, 16, {{.Of = 3}, {.Offset = 8, .Of = shapes::NoPointers}});
  EXPECT_EQ(find(2)->Parts[0].Of, find(3));
  EXPECT_EQ(find(2)->Parts[1].Of, nullptr);
}

TEST_F(ShapeRecords, GiveNamesakesNoShape) {
  add(2, 8, {{}});
  for (const auto &[Name, Of] : {std::pair{"twice", shapes::Id{2}},
                                 {"twice", 2},
                                 {"node", 2},
                                 {"node", shapes::NoPointers},
                                 {"node", 2}})
    Table.add(Texts.emplace_back(
        shapes::encode(shapes::BlockRecord{shapes::keyOfType(Name, 8), Of})));
  EXPECT_EQ(Table.ofBlock("twice", 8), find(2));
  EXPECT_EQ(Table.ofBlock("node", 8), nullptr);
}

TEST_F(ShapeRecords, GiveAPieceOfAVariableItsSteps) {
  add(3, 16, {{.Step = "a"}, {.Offset = 8, .Step = "b"}});
  add(2, 40, {{PartKind::Embedded, 8, 2, "pairs", 3}});
  EXPECT_EQ(find(2, 0, 8), nullptr);
  const Shape *Piece = find(2, 32, 8);
  ASSERT_EQ(Piece->Parts.size(), 1U);
  EXPECT_EQ(Piece->Parts[0].Step, "T::pairs");
  ASSERT_EQ(Piece->Parts[0].Of->Parts.size(), 1U);
  EXPECT_EQ(Piece->Parts[0].Of->Parts[0].Step, "T::b");
}

TEST(ShapeRecord, IsRefusedWhenCutShort) {
  const std::string Text = shapes::encode(
      shapes::VariableRecord{.Of = 1 << 30, .Size = 1000, .Symbol = "table"});
  EXPECT_EQ(Text.find('\0'), std::string::npos);
  EXPECT_EQ(shapes::decode<shapes::VariableRecord>(Text)->Symbol, "table");
  for (size_t Length = 0; Length < Text.size(); ++Length)
    EXPECT_FALSE(
        shapes::decode<shapes::VariableRecord>(Text.substr(0, Length)));
}

TEST(VariableNames, AreThoseOfTheSource) {
  Demangler Names;
  for (const auto &[Symbol, Name] : {std::pair{"table.1", "table"},
                                     {"fill.queue.2", "queue"},
                                     {"fill.llvm", "llvm"},
                                     {"table.llvm.123", "table"},
                                     {"stdout@GLIBC_2.2.5", "stdout"},
                                     {"_ZL5table.0", "table"},
                                     {"_ZN3app4nameB5cxx11E", "app::name"},
                                     {"_ZZN3app6outboxEvE5queue_0", "queue"},
                                     {"_ZW4core5table", "table"},
                                     {"_ZGRN3app4nameE_", "app::name"},
                                     {"_ZGRZ6outboxvE5queue_", "queue"},
                                     {"_ZGVZ6outboxvE5queue", ""}})
    EXPECT_EQ(variableNameOf(Symbol, Names), Name);
}

TEST(ShapeCatalog, NamesNothingFromAnotherFile) {
  const LoadedModule Modules[] = {{"same", "/proc/self/exe", ""},
                                  {"rebuilt", "/proc/self/exe", "another id"},
                                  {"gone", "/proc/self/no such file", ""},
                                  {"folder", "/", ""}};
  const ShapeCatalog Catalog(Modules);
  EXPECT_FALSE(Catalog.variablesOf(0).Globals.empty());
  EXPECT_TRUE(Catalog.variablesOf(1).Globals.empty());
  ASSERT_EQ(Catalog.warnings().size(), 3U);
  EXPECT_TRUE(
      Catalog.warnings()[0].ends_with("not the build that the process loaded"));
}

} // namespace
} // namespace mprof
