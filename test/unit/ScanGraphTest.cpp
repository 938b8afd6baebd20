//===- ScanGraphTest.cpp - Owners, paths and pages of made-up heaps -------===//
//
// Sizes and shapes that a real run would take too long to make. test/scan has
// the rest.
//
//===----------------------------------------------------------------------===//

#include "scan/BlockIndex.h"
#include "scan/Cycles.h"
#include "scan/PageAccount.h"
#include "scan/Places.h"

#include <gtest/gtest.h>
#include <map>

namespace mprof {
namespace {

class ScanGraph : public testing::Test {
protected:
  static constexpr NodeId Root = NoNode;

  void point(NodeId Source, NodeId Target, std::string_view Step,
             Claim Rank = Claim::Pointer) {
    Pointers[Source].push_back(
        {Target, Graph.AllRoutes.extend(NoSteps, Step), Rank});
    if (Source != Root)
      Graph.BlockCount = std::max(Graph.BlockCount, Source + 1);
    Graph.BlockCount = std::max(Graph.BlockCount, Target + 1);
  }

  /// A path from the root. Each block has a type of its own, unless `OneType`.
  std::string lastPathOf(std::string_view Steps, bool OneType = false) {
    Graph = {};
    Pointers.clear();
    for (NodeId At = 0; At < Steps.size(); ++At)
      point(At - 1, At, Steps.substr(At, 1));
    solve(OneType ? 1 : Steps.size());
    return pathOf(Steps.size() - 1);
  }

  void solve(uint32_t Types = 1, size_t MaxPlaces = DefaultMaxPlaces) {
    Graph.Nodes.assign(Graph.BlockCount + 1, {});
    Graph.RootNames = {"$"};
    for (const auto &[Source, Edges] : Pointers) {
      auto &[Begin, End] = Graph.Nodes[std::min(Source, Graph.BlockCount)];
      Begin = Graph.Edges.size();
      llvm::append_range(Graph.Edges, Edges);
      End = Graph.Edges.size();
    }
    From = {};
    for (TypeId Type = 0; Type < Types; ++Type)
      From.Keys.push_back({.Type = Type});
    for (NodeId Block = 0; Block < Graph.BlockCount; ++Block)
      From.Blocks.push_back({Block * 16ul, 10, Block % Types});
    Owners = chooseOwners(Graph, From.Blocks);
    Where = placeBlocks(Graph, Owners, From, "?", MaxPlaces);
  }

  std::string pathOf(NodeId Block) const {
    std::string Path;
    for (PlaceId At = Where.PlaceOf[Block]; At; At = Where.Places[At].Parent)
      Path.insert(0, Where.Places[At].Step);
    return Path;
  }

  std::map<NodeId, std::vector<Edge>> Pointers;
  HeapGraph Graph;
  Capture From;
  Ownership Owners;
  Placement Where;
};

TEST_F(ScanGraph, RepeatedRoundsFold) {
  EXPECT_EQ(lastPathOf("annnn"), "$an");
  EXPECT_EQ(lastPathOf("tvt"), "$tvt");
  EXPECT_EQ(lastPathOf("tvtv"), "$tv");
  EXPECT_EQ(lastPathOf("tvtvtk"), "$tvtk");
  EXPECT_EQ(lastPathOf("abac"), "$abac");
  EXPECT_EQ(lastPathOf("abaca"), "$aba");
  EXPECT_EQ(lastPathOf("lrl", /*OneType=*/true), "$l");
}

TEST_F(ScanGraph, PathsAreCutOnlyPastTheBudget) {
  constexpr std::string_view Steps = "abcdefghijklmnopqrst";
  for (NodeId At = 0; At < Steps.size(); ++At)
    point(At - 1, At, Steps.substr(At, 1));
  // The root and the first block are free, and entry 0 is not.
  solve(1, 20);
  EXPECT_EQ(pathOf(19), "$abcdefghijklmnopqrst");
  solve(1, 19);
  EXPECT_EQ(pathOf(19), "$a...t");
  EXPECT_EQ(pathOf(0), "$a");
}

TEST_F(ScanGraph, ATreeOfManyMembersStaysWithinTheBudget) {
  point(Root, 0, "t");
  for (NodeId Block = 1; Block < 20'000; ++Block)
    point((Block - 1) / 4, Block, std::string(1, "abcd"[Block % 4]));
  solve(7, 1000);
  EXPECT_LE(Where.Places.size(), 1002u);
  EXPECT_EQ(pathOf(19'999).back(), 'd');
}

TEST_F(ScanGraph, AWeakerClaimEntersWhereItTakesLeast) {
  point(Root, 2, "label", Claim::Word);
  point(Root, 0, "window", Claim::Word);
  point(0, 1, ".button", Claim::Owner);
  point(1, 0, ".parent");
  point(1, 2, ".label", Claim::Owner);
  solve();
  EXPECT_EQ(pathOf(2), "$window.button.label");
  EXPECT_FALSE(Owners.Holders[0].IsShared);
}

TEST_F(ScanGraph, ALostOwnerTakesNothingFromARoot) {
  point(Root, 0, "seen", Claim::Word);
  point(1, 0, "owned", Claim::Owner);
  solve();
  EXPECT_EQ(pathOf(0), "$seen");
  EXPECT_FALSE(Owners.Holders[0].IsShared);
  EXPECT_EQ(pathOf(1), "?");
}

TEST_F(ScanGraph, TheLostBlockIsOnTheOwningCycle) {
  point(0, 1, "observer");
  point(1, 2, "there", Claim::Owner);
  point(2, 1, "back", Claim::Owner);
  point(2, 0, "child", Claim::Owner);
  solve();
  ASSERT_EQ(Owners.LostCount, 1u);
  const std::vector<Cycle> Found =
      findCycles(Graph, Owners, From.Blocks, Where.PlaceOf);
  ASSERT_EQ(Found.size(), 1u);
  EXPECT_EQ(Found[0].Members, (std::vector<std::string>{"there", "back"}));
  EXPECT_EQ(Found[0].Bytes, 30u);
}

TEST_F(ScanGraph, ALongLostRingNeedsNoDeepStack) {
  constexpr NodeId Length = 100'000;
  for (NodeId Block = 0; Block < Length; ++Block)
    point(Block, (Block + 1) % Length, "next");
  solve();
  EXPECT_EQ(Owners.LostCount, 1u);
  EXPECT_EQ(pathOf(Length - 1), "?next");
}

TEST(ScanBlockIndex, FindsBlocksOnBothSidesOfAClustersGap) {
  for (const uint64_t Gap : {1 << 20, (1 << 20) + 1}) {
    const std::vector<HeapBlock> Blocks = {
        {4096, 8, 0}, {4104, 0, 0}, {4104 + Gap, 1ul << 36, 0}};
    BlockIndex Index(Blocks);
    EXPECT_EQ(Index.lastFrom(0), NoNode);
    EXPECT_EQ(Index.lastFrom(4095), NoNode);
    for (NodeId Id = 0; Id < Blocks.size(); ++Id)
      EXPECT_EQ(Index.lastFrom(Blocks[Id].Start), Id);
    EXPECT_EQ(Index.lastFrom(4103), 0u);
    EXPECT_EQ(Index.lastFrom(Blocks[2].end()), 2u);
    EXPECT_FALSE(Index.isInRange(Blocks[2].end() + 1));
  }
}

TEST(ScanPages, EveryResidentByteHasOnePart) {
  Capture From;
  From.Snapshot.Run.GlibcHeap = true;
  // Chunks of 32 and 96 bytes share a page. Half of the last block is resident.
  From.Blocks = {{0x1010, 20, 0}, {0x1810, 88, 0}, {0x4010, 0x1fe8, 0}};
  From.Resident = {{{0x1000, 0x3000}, MemoryPart::Free},
                   {{0x4000, 0x5000}, MemoryPart::Free},
                   {{0x9000, 0xa000}, MemoryPart::Stacks}};
  From.Rss = 5 * 4096;
  std::vector<uint64_t> Pinned(3);
  const MemoryAccount Account = accountForPages(
      From, [&](size_t Block, uint64_t Bytes) { Pinned[Block] += Bytes; });
  EXPECT_EQ(Account[MemoryPart::Live], 20 + 88 + 4080u);
  EXPECT_EQ(Account[MemoryPart::Rounding], 12 + 8 + 8u);
  EXPECT_EQ(Account[MemoryPart::Pinned], 3968 + 8u);
  EXPECT_EQ(Pinned, (std::vector<uint64_t>{992, 2976, 8}));
  EXPECT_EQ(Account[MemoryPart::Free], 4096u);
  EXPECT_EQ(Account[MemoryPart::Stacks], 4096u);
  EXPECT_EQ(Account[MemoryPart::Other], 4096u);
}

} // namespace
} // namespace mprof
