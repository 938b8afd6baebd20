//===- ContextsTest.cpp - Edges, and the search for a context -------------===//

#include "Calls.h"
#include "Harness.h"

#include "stack/Contexts.h"

#include <random>
#include <vector>

using namespace mprof;
using namespace mprof::rt;

namespace {

constexpr size_t PerChunk = Chunk::SlotCount;

/// One call in each of the functions f0, f1 and so on.
std::vector<Call> makeCalls(size_t Count) {
  std::vector<Call> Calls(Count);
  for (size_t I = 0; I < Count; ++I)
    Calls[I].describe("f" + std::to_string(I));
  return Calls;
}

std::string namesIn(ContextId Id) { return namesOn(contextAt(Id, 0).Stack); }

ContextId edgeFromRoot(EdgeTable &In, const Call &At) {
  const Edge *Found = In.find(RootContext, At.slot());
  return Found ? Found->To : NoContext;
}

RUNTIME_TEST(Edges, AllAreFoundAtEveryStepOfGrowth) {
  ASSERT_TRUE(startContexts());
  EdgeTable &First = *Edges;
  const std::vector<Call> Calls = makeCalls(520);
  std::vector<ContextId> Ids;
  std::vector<size_t> StartedAt, DoneAt;
  for (const Call &Added : Calls) {
    EdgeTable &Before = *Edges;
    const size_t Copied = Before.Copied;
    Ids.push_back(contextAfter(RootContext, Added.slot()));
    ASSERT_EQ(namesIn(Ids.back()), Added.Name);
    ASSERT_LE(Before.Copied - Copied, 32U);
    if (!Copied && Before.Copied)
      StartedAt.push_back(Ids.size());
    if (Edges != &Before)
      DoneAt.push_back(Ids.size());
    ASSERT_EQ(Edges->Count, Ids.size());
    for (size_t I = 0; I < Ids.size(); ++I)
      ASSERT_EQ(edgeFromRoot(*Edges, Calls[I]), Ids[I])
          << I << " of " << Ids.size();
  }
  EXPECT_EQ(StartedAt, (std::vector<size_t>{225, 449}));
  EXPECT_EQ(DoneAt, (std::vector<size_t>{256, 512}));
  // Another thread may still be reading the first table.
  for (size_t I = 0; I < 255; ++I)
    ASSERT_EQ(edgeFromRoot(First, Calls[I]), Ids[I]) << I;
}

RUNTIME_TEST(Edges, ASiteHasOneForEachContext) {
  ASSERT_TRUE(startContexts());
  const std::vector<Call> Callers = makeCalls(600);
  Call Shared;
  Shared.describe("shared");
  for (int Round = 0; Round < 2; ++Round)
    for (const Call &Caller : Callers)
      ASSERT_EQ(namesIn(contextAfter(contextAfter(RootContext, Caller.slot()),
                                     Shared.slot())),
                std::string(Caller.Name) + " shared");
  EXPECT_EQ(Edges->Count, 2 * Callers.size());
}

/// Unloads some calls once there are `Known` edges, loads others in their place,
/// and goes on until the table has grown.
void checkUnloadingAfter(size_t Known) {
  ASSERT_TRUE(startContexts());
  std::vector<Call> Calls = makeCalls(400);
  for (size_t I = 0; I < Known; ++I)
    contextAfter(RootContext, Calls[I].slot());
  constexpr size_t First = 50, End = 150;
  forgetSitesIn(Calls[First].slot(), Calls[End].slot());
  for (size_t I = 0; I < Known; ++I)
    ASSERT_EQ(edgeFromRoot(*Edges, Calls[I]) == NoContext,
              I >= First && I < End)
        << I;
  for (size_t I = First; I < End; ++I)
    Calls[I].describe("g" + std::to_string(I));
  // Backwards, so that the table grows before the new calls are made.
  for (size_t I = Calls.size(); I-- > 0;)
    ASSERT_EQ(namesIn(contextAfter(RootContext, Calls[I].slot())),
              Calls[I].Name);
  EXPECT_EQ(Edges->edges().size(), 2048U);
}

RUNTIME_TEST(Edges, AreForgottenBeforeGrowth) { checkUnloadingAfter(224); }
RUNTIME_TEST(Edges, AreForgottenAsGrowthStarts) { checkUnloadingAfter(225); }
RUNTIME_TEST(Edges, AreForgottenAsGrowthEnds) { checkUnloadingAfter(255); }
RUNTIME_TEST(Edges, AreForgottenAfterGrowth) { checkUnloadingAfter(256); }

RUNTIME_TEST(Edges, ASearchGoesOnPastOneThatWasRemoved) {
  ASSERT_TRUE(startContexts());
  // Calls that are 1,024 apart start their search at the same edge.
  const std::vector<Call> Calls = makeCalls(2049);
  const Call &Gone = Calls[0], &Kept = Calls[1024], &Later = Calls[2048];
  contextAfter(RootContext, Gone.slot());
  const ContextId Id = contextAfter(RootContext, Kept.slot());
  const Edge *Freed = Edges->find(RootContext, Gone.slot());
  forgetSitesIn(Gone.slot(), Gone.slot() + sizeof Gone);
  EXPECT_EQ(edgeFromRoot(*Edges, Kept), Id);
  contextAfter(RootContext, Later.slot());
  EXPECT_EQ(Edges->find(RootContext, Later.slot()), Freed);
  EXPECT_EQ(Edges->Count, 2U);
}

RUNTIME_TEST(Edges, WithoutMemoryANewCallHasTheEmptyStack) {
  ASSERT_TRUE(startContexts());
  const std::vector<Call> Calls = makeCalls(2);
  const ContextId Known = contextAfter(RootContext, Calls[0].slot());
  {
    const NoMemory Refused;
    EXPECT_EQ(contextAfter(RootContext, Calls[0].slot()), Known);
    EXPECT_EQ(namesIn(contextAfter(RootContext, Calls[1].slot())), "");
    EXPECT_TRUE(hasWarned("ran out of memory"));
  }
}

RUNTIME_TEST(Contexts, BothSearchesAgreeWithTheCallsAtEachChunkEdge) {
  ASSERT_TRUE(startContexts());
  std::mt19937 Random(1);
  // Each depth has a function of its own, so that nothing folds.
  const std::vector<Call> Calls = makeCalls(2 * PerChunk + 8);
  std::vector<ContextId> Ids = {RootContext};
  for (const Call &At : Calls)
    Ids.push_back(contextAfter(Ids.back(), At.slot()));
  std::vector<Slot *> Held;
  size_t FoundQuickly = 0;
  for (int Step = 0; Step < 3000; ++Step) {
    const size_t Edge = Step / 10 % 3 * PerChunk;
    const size_t Depth = std::max<size_t>(Edge + Random() % 15, 7) - 7;
    for (size_t Kept = Depth - std::min<size_t>(Depth, Random() % 9);
         Held.size() > Kept; Held.pop_back())
      __mprof_top = Held.back();
    while (Held.size() < Depth)
      Held.push_back(enterFrame(Calls[Held.size()].slot()));
    if (Random() % 2)
      callAndReturn();

    const bool HoldsSlot = Depth > 0 && Random() % 2;
    const SiteArgument Site(
        reinterpret_cast<const abi::Site *>(Calls[0].slot() | HoldsSlot));
    Slot *Inner = innerSlotsOutside(Site);
    if (Slot Id = 0; findContextBelow(Inner, Id) && Id != NoContext) {
      for (size_t I = 0; I < InnerSlots; ++I)
        Id = contextAfter(Id, Inner[I]);
      ASSERT_EQ(Id, Ids[Depth - HoldsSlot]) << Depth;
      ++FoundQuickly;
    }
    ASSERT_EQ(contextBelow(topOutside(Site)), Ids[Depth - HoldsSlot]) << Depth;
  }
  EXPECT_GT(FoundQuickly, 1000U);
}

RUNTIME_TEST(Contexts, ASlotThatWasNeverWrittenIsNoFrame) {
  ASSERT_TRUE(startContexts());
  const std::vector<Call> Calls = makeCalls(2);
  enterFrame(Calls[0].slot());
  for (size_t I = 0; I < 2 * PerChunk; ++I)
    enterFrame(0);
  enterFrame(Calls[1].slot());
  EXPECT_EQ(namesIn(contextBelow(__mprof_top)), "f0 f1");
}

RUNTIME_TEST(Contexts, ChangedSizesKeepTheStack) {
  ASSERT_TRUE(startContexts());
  const std::vector<Call> Calls = makeCalls(2);
  enterFrame(Calls[0].slot());
  // Once on a site, and once on the id that took its place.
  for (int Round = 0; Round < 2; ++Round) {
    __mprof_sizes_change();
    Slot *Own = enterFrame(Calls[1].slot());
    EXPECT_EQ(namesIn(contextBelow(__mprof_top)), "f0 f1");
    __mprof_top = Own;
  }
}

} // namespace
