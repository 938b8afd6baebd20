//===- ShadowStackTest.cpp - Chunks and their edges -----------------------===//

#include "Calls.h"
#include "Harness.h"

#include "stack/Fibers.h"
#include "support/ThreadLocal.h"

#include <set>
#include <vector>

using namespace mprof;
using namespace mprof::rt;

namespace {

constexpr size_t PerChunk = Chunk::SlotCount;
constexpr size_t Depths[] = {0,
                             1,
                             2,
                             PerChunk - 1,
                             PerChunk,
                             PerChunk + 1,
                             2 * PerChunk - 1,
                             2 * PerChunk,
                             2 * PerChunk + 1};

/// Looks like a site's address. Nothing here reads through it.
Slot siteAt(size_t Depth) { return 0x10000 + 32 * Depth; }

SiteArgument argument(Slot Bits) {
  return SiteArgument(reinterpret_cast<const abi::Site *>(Bits));
}

std::vector<Slot> sitesUpTo(size_t Depth) {
  std::vector<Slot> Sites;
  while (Sites.size() < Depth)
    Sites.push_back(siteAt(Sites.size()));
  return Sites;
}

/// Outermost first.
std::vector<Slot> slotsInUse() {
  std::vector<Slot> Slots;
  for (Slot *At = slotBelow(__mprof_top); At; At = slotBelow(At))
    Slots.push_back(*At);
  return {Slots.rbegin(), Slots.rend()};
}

/// Runs `Check` at each depth, with each top that the depth can have.
template <class Checker> void atEachEdge(Checker Check) {
  for (const size_t Depth : Depths) {
    for (const bool HasCalled : {false, true}) {
      SCOPED_TRACE(testing::Message()
                   << "depth " << Depth << (HasCalled ? ", after a call" : ""));
      __mprof_top = nullptr;
      for (const Slot Site : sitesUpTo(Depth))
        enterFrame(Site);
      if (HasCalled)
        callAndReturn();
      Check(Depth);
    }
  }
}

RUNTIME_TEST(ShadowStack, BothTopsOfADepthHaveTheSameSlots) {
  atEachEdge([](size_t Depth) {
    EXPECT_EQ(depthAt(__mprof_top), Depth);
    EXPECT_EQ(slotsInUse(), sitesUpTo(Depth));
  });
}

RUNTIME_TEST(ShadowStack, ANewFiberHasNoSlots) {
  __mprof_top = reinterpret_cast<Slot *>(abi::NewFiberTop);
  EXPECT_EQ(depthAt(__mprof_top), 0U);
  EXPECT_EQ(slotBelow(__mprof_top), nullptr);
  cutShadowStack(0);
  EXPECT_FALSE(hasShadowStack(__mprof_top));
}

RUNTIME_TEST(ShadowStack, OnlyTheFirstFloorIsTheEmptyStack) {
  Chunk *First = newShadowStack(), *Second = innerChunk(*First);
  for (size_t Below = 1; Below <= FloorWords; ++Below) {
    EXPECT_EQ(First->Floor[FloorWords - Below], RootContext);
    EXPECT_EQ(Second->Floor[FloorWords - Below], NoContext);
  }
  EXPECT_EQ(innerChunk(*First), Second);
  EXPECT_EQ(chunkBelow(First->end()), First);
  EXPECT_EQ(chunkBelow(Second->Slots), Second);
}

RUNTIME_TEST(ShadowStack, OnlyTheFirst119SlotsAreShallow) {
  for (size_t Depth = 0; Depth < 4 * PerChunk; ++Depth) {
    const auto Address = reinterpret_cast<uintptr_t>(enterFrame(0));
    ASSERT_EQ((Address & abi::DeepSlotBits) == 0, Depth < 119) << Depth;
  }
}

RUNTIME_TEST(ShadowStack, ACutDropsFramesAndNeverAddsAny) {
  atEachEdge([](size_t Depth) {
    Slot *const Top = __mprof_top;
    for (const size_t Wanted : Depths) {
      __mprof_top = Top;
      cutShadowStack(Wanted);
      EXPECT_EQ(slotsInUse(), sitesUpTo(std::min(Depth, Wanted))) << Wanted;
    }
  });
}

RUNTIME_TEST(ShadowStack, ASiteTakesASlotAndGivesItBack) {
  atEachEdge([](size_t Depth) {
    {
      const SiteOnStack Pushed(argument(siteAt(Depth)));
      EXPECT_EQ(slotsInUse(), sitesUpTo(Depth + 1));
    }
    EXPECT_EQ(slotsInUse(), sitesUpTo(Depth));
  });
}

RUNTIME_TEST(ShadowStack, ASiteUsesTheSlotThatItsCallerHolds) {
  atEachEdge([](size_t Depth) {
    // With no slot at all, as after a switch that no one reported, it takes one.
    std::vector<Slot> Wanted = sitesUpTo(std::max<size_t>(Depth, 1));
    Wanted.back() = siteAt(5000);
    {
      const SiteOnStack Pushed(argument(siteAt(5000) | abi::CallerHoldsSlot));
      EXPECT_EQ(slotsInUse(), Wanted);
    }
    EXPECT_EQ(depthAt(__mprof_top), Depth);
  });
}

RUNTIME_TEST(ShadowStack, ACallWithoutASiteTakesNoSlot) {
  atEachEdge([](size_t Depth) {
    const SiteOnStack Pushed(
        SiteArgument::ofNewHook(__builtin_return_address(0)));
    EXPECT_EQ(slotsInUse(), sitesUpTo(Depth));
  });
}

RUNTIME_TEST(ShadowStack, ChangedSizesMarkTheInnermostSlot) {
  atEachEdge([](size_t Depth) {
    std::vector<Slot> Wanted = sitesUpTo(Depth);
    if (Depth)
      Wanted.back() |= SizesChanged;
    __mprof_sizes_change();
    EXPECT_EQ(slotsInUse(), Wanted);
  });
}

RUNTIME_TEST(ShadowStack, SixteenTypedTailCallsInARowAreALoop) {
  Call Plain, Tail;
  Plain.describe("plain");
  Tail.describe("tail", 1 | abi::TypedTailCall);
  for (const size_t Depth :
       {size_t{0}, PerChunk - 17, PerChunk - 16, PerChunk - 8, PerChunk}) {
    __mprof_top = nullptr;
    for (size_t I = 0; I < Depth; ++I)
      enterFrame(Plain.slot());
    for (int InRow = 0; InRow <= 17; ++InRow) {
      Slot *Own = enterFrame(Plain.slot());
      callAndReturn();
      EXPECT_EQ(__mprof_in_tail_loop(), InRow >= 16) << Depth << "+" << InRow;
      *Own = Tail.slot();
    }
  }
}

RUNTIME_TEST(ShadowStack, ForgetsJustTheSitesOfAModule) {
  std::vector<Slot> Wanted = sitesUpTo(PerChunk + 4);
  Wanted[PerChunk - 1] |= SizesChanged;
  // An id may equal an address in the module.
  Wanted[PerChunk + 1] |= 1;
  for (const Slot Site : Wanted)
    enterFrame(Site);
  forgetSlotsIn(siteAt(PerChunk - 2), siteAt(PerChunk + 3));
  for (const size_t At : {PerChunk - 2, PerChunk - 1, PerChunk, PerChunk + 2})
    Wanted[At] = 0;
  EXPECT_EQ(slotsInUse(), Wanted);
}

RUNTIME_TEST(ShadowStack, WithoutMemoryCallsStillGetSlots) {
  for (size_t I = 0; I < PerChunk; ++I)
    enterFrame(0);
  Slot *const Full = __mprof_top;
  {
    const NoMemory Refused;
    for (size_t I = 0; I < 3 * PerChunk; ++I) {
      const Slot *Own = enterFrame(siteAt(I));
      ASSERT_EQ(slotBelow(__mprof_top), Own);
    }
  }
  __mprof_top = Full;
  enterFrame(0);
  EXPECT_EQ(depthAt(__mprof_top), PerChunk + 1);
}

/// Fibers are listed by zones of 64 KiB, and the lists repeat after 1 GiB.
constexpr uintptr_t Zone = 64 << 10, AllZones = 1 << 30;

Chunk *fiberAt(uintptr_t Address) {
  return shadowStackOfFiber(reinterpret_cast<void *>(Address));
}

RUNTIME_TEST(Fibers, JustThoseOnAMachineStackGiveUpTheirShadowStacks) {
  // Inside the runtime, fibers are not listed.
  Local.Mode = 0;
  uintptr_t Start = Zone - 16;
  for (const size_t Bytes :
       {size_t{32}, Zone - 1, Zone, Zone + 32, AllZones, AllZones + Zone}) {
    Start += 16 * AllZones;
    const uintptr_t End = Start + Bytes;
    const std::set<Chunk *> Inside = {fiberAt(Start), fiberAt(End - 1)};
    Chunk *Before = fiberAt(Start - 1), *After = fiberAt(End),
          *InSameList = fiberAt(Start + 2 * AllZones);
    releaseFibersIn(Start, Bytes);
    EXPECT_EQ((std::set{fiberAt(End + 1), fiberAt(End + 2)}), Inside) << Bytes;
    EXPECT_EQ(fiberAt(Start - 1), Before);
    EXPECT_EQ(fiberAt(End), After);
    EXPECT_EQ(fiberAt(Start + 2 * AllZones), InSameList);
  }
}

} // namespace
