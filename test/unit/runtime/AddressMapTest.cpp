//===- AddressMapTest.cpp - A pool's blocks, and the mappings -------------===//

#include "Harness.h"

#include "tables/AddressMap.h"
#include "tables/RangeList.h"

#include <map>
#include <random>
#include <vector>

using namespace mprof::rt;

namespace {

using Model = std::map<uintptr_t, uint64_t>;

constexpr uintptr_t RegionBytes = uintptr_t{1} << AddressMap::OffsetBits;

AddressMap::Spares Own;

Model drained(AddressMap &Map) {
  Model Found;
  Map.drain(Own, [&Found](uintptr_t Address, uint64_t Value) {
    EXPECT_TRUE(Found.emplace(Address, Value).second);
  });
  return Found;
}

RUNTIME_TEST(AddressMap, AgreesWithAModel) {
  std::mt19937_64 Random(1);
  AddressMap Map = {};
  for (const uintptr_t Stride : {1, 8, 48, 4096, 1 << 20}) {
    Model Expected;
    for (int Step = 0; Step < 50000; ++Step) {
      const uintptr_t Address = Random() % 20000 * Stride;
      const auto Known = Expected.find(Address);
      const uint64_t Old = Known == Expected.end() ? 0 : Known->second;
      if (Random() % 3) {
        Expected[Address] = Random() >> AddressMap::OffsetBits | 1;
        ASSERT_EQ(Map.put(Address, Expected[Address], Own), Old);
      } else {
        Expected.erase(Address);
        ASSERT_EQ(Map.take(Address), Old);
      }
    }
    EXPECT_EQ(drained(Map), Expected);
    EXPECT_EQ(drained(Map), Model());
  }
}

RUNTIME_TEST(AddressMap, HoldsEveryByteOfARegionAndTheNext) {
  AddressMap Map = {};
  Model Expected;
  for (uintptr_t At = RegionBytes - 1; At <= 2 * RegionBytes; ++At)
    ASSERT_EQ(Map.put(At, Expected[At] = At, Own), 0U);
  EXPECT_EQ(drained(Map), Expected);
}

RUNTIME_TEST(AddressMap, TakesAtMost16BytesABlock) {
  for (const uintptr_t Stride : {8, 16, 24, 32, 48, 80, 128, 256, 1024}) {
    constexpr size_t Blocks = 400000;
    AddressMap Map = {};
    const size_t Before = mappedBytes();
    for (uintptr_t I = 0; I < Blocks; ++I)
      Map.put(I * Stride, 1, Own);
    EXPECT_LE((mappedBytes() - Before) / Blocks, 16U) << Stride;
  }
}

RUNTIME_TEST(AddressMap, UsesItsMemoryAgainAsItMovesOn) {
  AddressMap Emptied = {}, Cleared = {}, Freed = {};
  size_t Settled = 0;
  for (uintptr_t Round = 0; Round < 1000; ++Round) {
    for (uintptr_t At = Round << 20; At < (Round << 20) + 4096; At += 16) {
      Emptied.put(At, 1, Own);
      Cleared.put(At, 1, Own);
      Freed.put(At, 1, Own);
      Freed.take(At - (1 << 20));
    }
    drained(Emptied);
    Cleared.clear(Own);
    if (Round == 20)
      Settled = mappedBytes();
  }
  EXPECT_EQ(mappedBytes(), Settled);
}

RUNTIME_TEST(AddressMap, KeepsWhatItHasWithNoMemory) {
  AddressMap Map = {};
  Map.put(0, 1, Own);
  const NoMemory Refused;
  uintptr_t Count = 1;
  while (Map.put(Count * 8, 1, Own) != AddressMap::NoRoom)
    ++Count;
  EXPECT_EQ(drained(Map).size(), Count);
}

RUNTIME_TEST(Recycler, PassesOnAWholeBatch) {
  constexpr size_t CellBytes = 1024, Full = Recycler::BatchBytes / CellBytes;
  std::vector<FreeCell> Cells(Full + 1);
  Recycler Giver = {}, Taker = {};
  FreeCell *Batches = nullptr;
  for (size_t I = 0; I < Full; ++I)
    Giver.give(Batches, CellBytes, Cells[I]);
  EXPECT_EQ(Taker.take(Batches, CellBytes), nullptr);
  Giver.give(Batches, CellBytes, Cells[Full]);
  for (size_t I = Full; I-- > 0;)
    EXPECT_EQ(Taker.take(Batches, CellBytes), &Cells[I]);
  EXPECT_EQ(Taker.take(Batches, CellBytes), nullptr);
  EXPECT_EQ(Giver.take(Batches, CellBytes), &Cells[Full]);
}

RUNTIME_TEST(RangeList, AgreesWithAModel) {
  std::mt19937_64 Random(1);
  RangeList<int> List = {};
  std::map<uintptr_t, int> ByEnd;
  for (int Step = 0; Step < 100000; ++Step) {
    const uintptr_t Start = Random() % 5000 * 10, Asked = Start + Random() % 10;
    auto *Found = List.firstAfter(Asked);
    const auto Expected = ByEnd.upper_bound(Asked);
    ASSERT_EQ(Found != nullptr, Expected != ByEnd.end());
    if (Found)
      ASSERT_EQ(Found->Data, Expected->second);
    if (ByEnd.erase(Start + 5))
      List.erase(*List.firstAfter(Start));
    else
      List.insert({Start, Start + 5, ByEnd[Start + 5] = Step});
  }
}

} // namespace
