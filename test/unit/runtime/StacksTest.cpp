//===- StacksTest.cpp - Folding recursion, and the caps on stacks ---------===//

#include "Calls.h"
#include "Harness.h"

#include "support/Lock.h"

#include <random>
#include <set>
#include <sstream>

using namespace mprof::rt;

namespace {

const Function *named(const std::string &Name) {
  return internFunction(internName(Name), nullptr);
}

const Stack *stackOf(const std::string &Names) {
  const Stack *Built = nullptr;
  std::istringstream Words(Names);
  for (std::string Name; Words >> Name;)
    Built = pushFrame(Built, named(Name), 1);
  return Built;
}

RUNTIME_TEST(Stacks, ALoopIsDroppedOnlyIfThatLosesNoFunction) {
  const RuntimeLock Locked;
  for (const auto &[Calls, Folded] :
       std::initializer_list<std::pair<const char *, const char *>>{
           {"f f f", "f"},
           {"main f f g", "main f g"},
           {"main parse list parse", "main parse list parse"},
           {"main parse list parse list", "main parse list"},
           {"main a b c a b c a b c", "main a b c"},
           {"main apply first apply second apply",
            "main apply first apply second apply"},
           {"main apply first apply second apply first",
            "main apply first apply second apply first"}})
    EXPECT_EQ(namesOn(stackOf(Calls)), Folded) << Calls;
  EXPECT_EQ(stackOf("main a b a b"), stackOf("main a b"));
}

RUNTIME_TEST(Stacks, RecursionKeepsTheInnermostLine) {
  const RuntimeLock Locked;
  const Stack *Main = stackOf("main");
  const Function *F = named("f");
  EXPECT_NE(pushFrame(Main, F, 10), pushFrame(Main, F, 20));
  EXPECT_EQ(pushFrame(pushFrame(Main, F, 10), F, 20), pushFrame(Main, F, 20));
}

RUNTIME_TEST(Stacks, FunctionsOfOneNameInTwoFilesAreNoRecursion) {
  const RuntimeLock Locked;
  const Function *Other = internFunction(internName("f"), internName("b.c"));
  EXPECT_EQ(namesOn(pushFrame(stackOf("f"), Other, 1)), "f f");
}

RUNTIME_TEST(Stacks, RandomCallsKeepEachFunctionAndInventNoCall) {
  const RuntimeLock Locked;
  std::mt19937 Random(1);
  for (int Walk = 0; Walk < 100; ++Walk) {
    const size_t Count = 1 + Walk % 6;
    std::set<const Function *> Entered;
    std::set<std::pair<const Function *, const Function *>> Made;
    const Stack *Top = nullptr;
    for (int Depth = 0; Depth < 100; ++Depth) {
      const Function *Callee = named("f" + std::to_string(Random() % Count));
      Entered.insert(Callee);
      Made.insert({Top ? Top->At->In : nullptr, Callee});
      Top = pushFrame(Top, Callee, 1);
      ASSERT_EQ(Top->At->In, Callee);
      std::set<const Function *> Kept;
      size_t Frames = 0;
      for (const Stack *S = Top; S; S = S->Caller, ++Frames) {
        Kept.insert(S->At->In);
        ASSERT_TRUE(
            Made.contains({S->Caller ? S->Caller->At->In : nullptr, S->At->In}))
            << namesOn(Top);
      }
      ASSERT_EQ(Kept, Entered) << namesOn(Top);
      ASSERT_LE(Frames, Count * (Count + 1) / 2) << namesOn(Top);
    }
  }
}

RUNTIME_TEST(Stacks, PastTheCapOnRepeatsNewLoopsOfRecursionAreDropped) {
  const RuntimeLock Locked;
  const Function *F = named("f");
  const Stack *Outer = stackOf("main f f g");
  for (uint32_t Line = 1; Line <= 65537; ++Line)
    ASSERT_EQ(pushFrame(Outer, F, Line)->Caller, Outer) << Line;
  EXPECT_EQ(warnings(), "");
  EXPECT_EQ(namesOn(pushFrame(Outer, F, 65538)), "main f");
  EXPECT_TRUE(hasWarned("recursion took too many different paths"));
  EXPECT_EQ(namesOn(pushFrame(Outer, F, 1)), "main f g f");
  EXPECT_EQ(namesOn(stackOf("apply first apply")), "apply first apply");
}

RUNTIME_TEST(Stacks, PastTheCapOnFramesNewStacksAreTruncated) {
  const RuntimeLock Locked;
  const Function *Caller = named("caller"), *Callee = named("callee");
  const Stack *Outer = nullptr;
  // Each caller has 1,023 callees, which makes 2,097,152 frames.
  for (uint32_t Line = 0; Line < 2048; ++Line) {
    Outer = pushFrame(nullptr, Caller, Line);
    for (uint32_t Inner = 1; Inner < 1024; ++Inner)
      pushFrame(Outer, Callee, Inner);
  }
  EXPECT_EQ(namesOn(pushFrame(Outer, Callee, 1024)), "caller callee");
  EXPECT_EQ(warnings(), "");
  EXPECT_EQ(namesOn(pushFrame(Outer, Callee, 1025)), "[truncated] callee");
  EXPECT_TRUE(hasWarned("too many different stacks"));
  EXPECT_EQ(namesOn(pushFrame(Outer, Callee, 1)), "caller callee");
}

RUNTIME_TEST(Stacks, WithoutMemoryAFrameIsLeftOut) {
  const RuntimeLock Locked;
  const Stack *Main = stackOf("main");
  const NoMemory Refused;
  EXPECT_EQ(pushFrame(Main, named("new"), 1), Main);
  EXPECT_TRUE(hasWarned("ran out of memory"));
}

} // namespace
