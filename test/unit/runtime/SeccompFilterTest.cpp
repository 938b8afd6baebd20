//===- SeccompFilterTest.cpp - The BPF interpreter, beside the kernel's ---===//

#include "support/SeccompFilter.h"

#include <gtest/gtest.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <random>
#include <thread>
#include <vector>

using namespace mprof::rt;

namespace {

using Program = std::vector<sock_filter>;

constexpr sock_filter step(unsigned Code, uint32_t K = 0, size_t IfTrue = 0,
                           size_t IfFalse = 0) {
  return {static_cast<uint16_t>(Code), static_cast<uint8_t>(IfTrue),
          static_cast<uint8_t>(IfFalse), K};
}

constexpr sock_filter Allow = step(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
                      Refuse = step(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM);

bool allows(const Program &Steps, const seccomp_data &Call = {}) {
  return filterAllows(Steps, Call);
}

TEST(SeccompFilter, OnlyAllowLetsACallThrough) {
  for (const uint32_t Action :
       {SECCOMP_RET_KILL_PROCESS, SECCOMP_RET_KILL_THREAD, SECCOMP_RET_TRAP,
        SECCOMP_RET_ERRNO, SECCOMP_RET_USER_NOTIF, SECCOMP_RET_TRACE,
        SECCOMP_RET_LOG, SECCOMP_RET_ALLOW,
        SECCOMP_RET_ALLOW | SECCOMP_RET_KILL_PROCESS}) {
    for (const uint32_t Result : {Action, Action | SECCOMP_RET_DATA}) {
      const bool Wanted =
          Action == SECCOMP_RET_ALLOW || Action == SECCOMP_RET_LOG;
      EXPECT_EQ(allows({step(BPF_RET | BPF_K, Result)}), Wanted) << Result;
      EXPECT_EQ(allows({step(BPF_LD | BPF_IMM, Result), step(BPF_RET | BPF_A)}),
                Wanted)
          << Result;
    }
  }
}

TEST(SeccompFilter, ALoadMustLieInsideTheCall) {
  constexpr uint32_t Last = sizeof(seccomp_data) - 4;
  for (const uint32_t Offset : {0U, Last, Last + 1, Last + 4, UINT32_MAX})
    EXPECT_EQ(allows({step(BPF_LD | BPF_W | BPF_ABS, Offset), Allow}),
              Offset <= Last)
        << Offset;
}

TEST(SeccompFilter, AProgramThatRunsOffItsEndAllowsNothing) {
  EXPECT_FALSE(allows({}));
  EXPECT_FALSE(allows({step(BPF_LD | BPF_IMM, SECCOMP_RET_ALLOW)}));
  Program Longest(BPF_MAXINSNS, Refuse);
  Longest.back() = Allow;
  for (const uint32_t Distance :
       {BPF_MAXINSNS - 3, BPF_MAXINSNS - 2, BPF_MAXINSNS - 1, -1}) {
    Longest[0] = step(BPF_JMP | BPF_JA, Distance);
    EXPECT_EQ(allows(Longest), Distance == BPF_MAXINSNS - 2) << Distance;
  }
}

TEST(SeccompFilter, DivisionByZeroAllowsNothing) {
  for (const uint32_t Divisor : {0, 1})
    EXPECT_EQ(allows({step(BPF_LDX | BPF_IMM, Divisor),
                      step(BPF_ALU | BPF_DIV | BPF_X), Allow}),
              Divisor == 1);
}

/// Makes filters that judge `getppid` by its arguments, which it ignores, and
/// allow any other call.
class RandomFilters {
public:
  Program filter() {
    Program Steps = {step(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                     step(BPF_JMP | BPF_JEQ | BPF_K, SYS_getppid, 1, 0), Allow};
    // The kernel refuses a filter that may read a word before writing it.
    for (uint32_t Word = 0; Word < BPF_MEMWORDS; ++Word)
      Steps.insert(Steps.end(), {loadOfArgument(), step(BPF_ST, Word)});
    Steps.insert(Steps.end(), {step(BPF_MISC | BPF_TAX), loadOfArgument()});
    for (size_t Left = 1 + Random() % 8; Left-- > 0;)
      Steps.push_back(anyStep(Left));
    Steps.insert(Steps.end(), {comparison(0, 1), Allow, Refuse});
    return Steps;
  }

  seccomp_data call() {
    seccomp_data Call = {};
    Call.nr = SYS_getppid;
    for (auto &Argument : Call.args) {
      Argument = word();
      Argument = Argument << 32 | word();
    }
    return Call;
  }

private:
  uint32_t oneOf(std::initializer_list<uint32_t> Choices) {
    return Choices.begin()[Random() % Choices.size()];
  }

  uint32_t word() {
    return Random() % 4 ? oneOf({0, 1, 2, 31, 32, 33, 64, INT32_MAX, 1U << 31,
                                 UINT32_MAX})
                        : Random();
  }

  sock_filter loadOfArgument() {
    return step(BPF_LD | BPF_W | BPF_ABS,
                offsetof(seccomp_data, args) + Random() % 12 * 4);
  }

  sock_filter comparison(size_t IfTrue, size_t IfFalse) {
    const unsigned Test = oneOf({BPF_JEQ, BPF_JGT, BPF_JGE, BPF_JSET});
    const unsigned Source = oneOf({BPF_K, BPF_X});
    return step(BPF_JMP | Test | Source, word(), IfTrue, IfFalse);
  }

  /// A jump skips no more than `Left` steps.
  sock_filter anyStep(size_t Left) {
    const unsigned Source = oneOf({BPF_K, BPF_X}),
                   Load = oneOf({BPF_LD, BPF_LDX});
    const uint32_t K = word(), Distance = Random() % (Left + 1);
    switch (Random() % 12) {
    case 0:
      return step(Load | oneOf({BPF_IMM, BPF_LEN}), K);
    case 1:
      return step(Load | BPF_MEM, Random() % BPF_MEMWORDS);
    case 2:
      return step(oneOf({BPF_ST, BPF_STX}), K % BPF_MEMWORDS);
    case 3:
      return step(
          oneOf({BPF_MISC | BPF_TAX, BPF_MISC | BPF_TXA, BPF_ALU | BPF_NEG}));
    case 4:
      return step(BPF_JMP | BPF_JA, Distance);
    case 5:
      return comparison(Distance, Random() % (Left + 1));
    case 6:
      return step(BPF_ALU | BPF_DIV | BPF_K, K ? K : 3);
    case 7:
      return step(BPF_ALU | oneOf({BPF_LSH, BPF_RSH}) | Source, K % 32);
    default:
      return step(
          BPF_ALU |
              oneOf({BPF_ADD, BPF_SUB, BPF_MUL, BPF_AND, BPF_OR, BPF_XOR}) |
              Source,
          K);
    }
  }

  std::mt19937 Random{1};
};

TEST(SeccompFilter, AgreesWithTheKernel) {
  RandomFilters Random;
  int Allowed = 0, Refused = 0;
  for (int Round = 0; Round < 600 && !HasFailure(); ++Round) {
    // A filter binds only the thread that installs it.
    std::thread([&] {
      Program Steps = Random.filter();
      const sock_fprog Whole = {static_cast<uint16_t>(Steps.size()),
                                Steps.data()};
      ASSERT_EQ(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
      ASSERT_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &Whole), 0)
          << "filter " << Round << ": errno " << errno;
      for (int I = 0; I < 32; ++I) {
        const seccomp_data Call = Random.call();
        const auto [A, B, C, D, E, F] = Call.args;
        const bool Wanted = syscall(Call.nr, A, B, C, D, E, F) >= 0;
        ASSERT_EQ(allows(Steps, Call), Wanted) << "filter " << Round;
        ++(Wanted ? Allowed : Refused);
      }
    }).join();
  }
  EXPECT_GT(std::min(Allowed, Refused), 5000);
}

} // namespace
