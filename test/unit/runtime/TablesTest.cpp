//===- TablesTest.cpp - The maps, beside the standard library's -----------===//

#include "Harness.h"

#include "tables/FlatMap.h"
#include "tables/HandleTable.h"
#include "tables/IndexTable.h"
#include "tables/InternTable.h"

#include <map>
#include <random>
#include <set>
#include <vector>

using namespace mprof::rt;

namespace {

size_t Hashings;

/// Carries its hash, so that a test can make keys collide.
struct Key {
  uint64_t Id, Hash;

  uint64_t hash() const {
    ++Hashings;
    return Hash;
  }
  auto operator<=>(const Key &) const = default;
};

Key spread(uint64_t Id) { return {Id, hashOf(Id)}; }

/// These make one run, which wraps round the end of a table of any size.
Key crowded(uint64_t Id) { return {Id, Id % 7 - 4}; }

using Map = FlatMap<Key, uint64_t>;
using Model = std::map<Key, uint64_t>;

void expectSame(const Map &Tested, const Model &Wanted) {
  ASSERT_EQ(Tested.size(), Wanted.size());
  size_t Visits = 0;
  Model Visited;
  Tested.forEach([&](const Key &Id, uint64_t Value) {
    ++Visits;
    Visited[Id] = Value;
  });
  ASSERT_EQ(Visits, Wanted.size());
  ASSERT_TRUE(Visited == Wanted);
  for (const auto &[Id, Value] : Wanted)
    ASSERT_TRUE(Tested.find(Id) && *Tested.find(Id) == Value) << Id.Id;
}

void fill(Map &Filled, uint64_t Count) {
  for (uint64_t I = 0; I < Count; ++I)
    *Filled.insert(spread(I)) = I;
}

RUNTIME_TEST(FlatMap, AgreesWithStdMap) {
  std::mt19937 Random(1);
  for (const auto KeyOf : {spread, crowded}) {
    // Two thirds of the keys are live, so the size wanders round a growth step.
    for (const uint64_t Keys : {3, 48, 96, 192}) {
      Map Tested;
      Model Wanted;
      for (int Step = 0; Step < 1500; ++Step) {
        const Key Id = KeyOf(Random() % Keys);
        ASSERT_EQ(Tested.find(Id) != nullptr, Wanted.contains(Id));
        if (Random() % 1000 == 0) {
          Random() % 2 ? Tested.reset() : Tested.clear();
          Wanted.clear();
        } else if (Random() % 3) {
          ASSERT_EQ(++*Tested.insert(Id), ++Wanted[Id]);
        } else {
          Tested.erase(Id);
          Wanted.erase(Id);
        }
        if (Step % 8 == 0)
          ASSERT_NO_FATAL_FAILURE(expectSame(Tested, Wanted)) << Step;
      }
    }
  }
}

RUNTIME_TEST(FlatMap, GrowsWhenHalfFullAndGivesAllBack) {
  const size_t AtStart = mappedBytes();
  Map Tested;
  Model Wanted;
  std::vector<size_t> GrewAt;
  for (uint64_t I = 0; I <= 256; ++I) {
    const size_t Before = mappedBytes();
    *Tested.insert(spread(I)) = Wanted[spread(I)] = I;
    if (mappedBytes() != Before)
      GrewAt.push_back(I);
    ASSERT_NO_FATAL_FAILURE(expectSame(Tested, Wanted));
  }
  EXPECT_EQ(GrewAt, (std::vector<size_t>{0, 32, 64, 128, 256}));
  Tested.clear();
  EXPECT_EQ(mappedBytes(), AtStart);
}

RUNTIME_TEST(FlatMap, AResetKeepsMemoryOfWhichASixteenthWasUsed) {
  for (const uint64_t Used : {15, 16}) {
    const size_t AtStart = mappedBytes();
    Map Tested;
    fill(Tested, 128);
    Tested.reset();
    fill(Tested, Used);
    Tested.reset();
    expectSame(Tested, {});
    EXPECT_EQ(mappedBytes() > AtStart, Used == 16);
  }
}

RUNTIME_TEST(FlatMap, WithoutMemoryKeepsWhatItHas) {
  Map Tested;
  fill(Tested, 32);
  const NoMemory Refused;
  EXPECT_EQ(Tested.insert(spread(32)), nullptr);
  EXPECT_EQ(Tested.size(), 32U);
  EXPECT_EQ(*Tested.insert(spread(31)), 31U);
  Tested.erase(spread(0));
  EXPECT_NE(Tested.insert(spread(32)), nullptr);
}

void expectSame(const InternTable<Key> &Tested,
                const std::vector<Key *> &Wanted) {
  ASSERT_EQ(Tested.size(), Wanted.size());
  for (const Key *Copy : Wanted)
    ASSERT_EQ(Tested.find(*Copy), Copy) << Copy->Id << " of " << Wanted.size();
  size_t Visits = 0;
  Tested.forEach([&Visits](const Key &) { ++Visits; });
  ASSERT_EQ(Visits, Wanted.size());
}

RUNTIME_TEST(InternTable, FindsEveryValueAtEveryStepOfItsGrowth) {
  for (const auto KeyOf : {spread, crowded}) {
    InternTable<Key> Tested;
    std::vector<Key *> Wanted;
    for (uint64_t I = 0; I < 140; ++I) {
      ASSERT_EQ(Tested.find(KeyOf(I)), nullptr);
      Wanted.push_back(Tested.intern(KeyOf(I)));
      ASSERT_TRUE(*Wanted.back() == KeyOf(I));
      ASSERT_NO_FATAL_FAILURE(expectSame(Tested, Wanted));
    }
  }
}

RUNTIME_TEST(InternTable, AgreesWithStdMap) {
  std::mt19937 Random(1);
  InternTable<Key> Tested;
  std::map<uint64_t, Key *> Wanted;
  for (int Step = 0; Step < 50000; ++Step) {
    const uint64_t Id = Random() % 20000;
    Key *&Copy = Wanted[Id];
    ASSERT_EQ(Tested.find(spread(Id)), Copy);
    Key *Interned = Tested.intern(spread(Id));
    Copy = Copy ? Copy : Interned;
    ASSERT_EQ(Interned, Copy);
    ASSERT_EQ(Tested.size(), Wanted.size());
  }
}

RUNTIME_TEST(InternTable, NoInsertionMovesMoreThan16Values) {
  InternTable<Key> Tested;
  for (uint64_t I = 0; I < 20000; ++I) {
    Hashings = 0;
    Tested.intern(spread(I));
    // The new value is looked for, and goes into two tables.
    ASSERT_LE(Hashings, 16U + 3) << I;
  }
}

RUNTIME_TEST(InternTable, RecoversFromALackOfMemoryAtAnyStep) {
  InternTable<Key> Tested;
  std::vector<Key *> Wanted;
  for (uint64_t I = 0; I < 34; ++I) {
    {
      const NoMemory Refused;
      ASSERT_EQ(Tested.intern(spread(I)), nullptr);
    }
    ASSERT_NO_FATAL_FAILURE(expectSame(Tested, Wanted));
    Wanted.push_back(Tested.intern(spread(I)));
  }
}

RUNTIME_TEST(IndexTable, NumbersFromOneAcrossItsPages) {
  IndexTable<char> Tested;
  // The last pages are too large for a slab.
  std::vector<char> Objects(40000);
  std::vector<const uint64_t *> Neighbours;
  for (uint32_t Number = 1; Number <= Objects.size(); ++Number) {
    ASSERT_FALSE(Tested.find(Number));
    ASSERT_EQ(Tested.add(&Objects[Number - 1]), Number);
    ASSERT_TRUE(Tested.find(Number) == &Objects[Number - 1]);
    // Lies where a page that is too short would go on.
    Neighbours.push_back(makeForever<uint64_t>());
  }
  for (const uint64_t *Word : Neighbours)
    ASSERT_EQ(*Word, 0U);
  for (uint32_t Number = 1; Number <= Objects.size(); ++Number)
    ASSERT_TRUE(Tested.find(Number) == &Objects[Number - 1]) << Number;
  for (const uint64_t Number :
       {uint64_t{0}, (uint64_t{1} << 32) + 1, UINT64_MAX})
    EXPECT_FALSE(Tested.find(Number)) << Number;
}

RUNTIME_TEST(IndexTable, NeedsMemoryOnlyForANewPage) {
  IndexTable<int> Tested;
  int Object = 0;
  uint32_t Count = 0;
  for (const uint32_t PageEnd : {64, 192, 448}) {
    ASSERT_EQ(Tested.add(&Object), ++Count);
    const NoMemory Refused;
    while (const uint32_t Number = Tested.add(&Object))
      ASSERT_EQ(Number, ++Count);
    EXPECT_EQ(Count, PageEnd);
  }
}

struct Handle;

RUNTIME_TEST(HandleTable, AgreesWithStdMap) {
  std::mt19937 Random(1);
  HandleTable<int, Handle> Tested;
  std::vector<Handle *> Given;
  std::map<Handle *, int> Open;
  std::set<int *> Objects;
  size_t MostOpen = 0;
  for (int Step = 0; Step < 3000; ++Step) {
    if (Given.empty() || Random() % 3 == 0) {
      Handle *Fresh = Given.emplace_back(Tested.open());
      *Tested.find(Fresh) = Open[Fresh] = Step;
      Objects.insert(Tested.find(Fresh));
      MostOpen = std::max(MostOpen, Open.size());
    } else {
      // It may be closed already.
      Handle *Any = Given[Random() % Given.size()];
      Tested.close(Any);
      Open.erase(Any);
    }
  }
  for (Handle *Any : Given) {
    const int *Found = Tested.find(Any);
    ASSERT_EQ(Found ? *Found : -1, Open.contains(Any) ? Open[Any] : -1);
  }
  EXPECT_EQ(std::set(Given.begin(), Given.end()).size(), Given.size());
  EXPECT_EQ(Objects.size(), MostOpen);
  EXPECT_GT(MostOpen, 192U) << "too few to fill two pages";
}

RUNTIME_TEST(HandleTable, AnInventedHandleFindsNothing) {
  HandleTable<int, Handle> Tested;
  const auto Real = reinterpret_cast<uint64_t>(Tested.open());
  constexpr uint64_t NextSerial = uint64_t{1} << 32;
  for (const uint64_t Bits :
       {uint64_t{0}, Real - 1, Real + 1, Real - NextSerial, Real + NextSerial,
        UINT64_MAX}) {
    EXPECT_EQ(Tested.find(reinterpret_cast<Handle *>(Bits)), nullptr) << Bits;
    Tested.close(reinterpret_cast<Handle *>(Bits));
  }
  EXPECT_NE(Tested.find(reinterpret_cast<Handle *>(Real)), nullptr);
}

} // namespace
