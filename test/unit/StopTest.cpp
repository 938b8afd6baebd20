//===- StopTest.cpp - A stopped process goes on as before -----------------===//

#include "ScannedChild.h"

#include "target/LiveTarget.h"
#include "target/Refusal.h"

#include <gtest/gtest.h>

#include <atomic>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/epoll.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/syscall.h>

using namespace mprof;
using namespace mprof::test;

namespace {

const StopHooks Waiting = {.EndWait = [] {}};

/// Makes a system call fail for this thread and those that it starts.
void forbid(uint32_t Call) {
  sock_filter Code[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, Call, 0, 1),
                        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
                        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  const sock_fprog Filter = {std::size(Code), Code};
  ASSERT_EQ(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
  ASSERT_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &Filter), 0);
}

/// Exits with a bit for each kind of wait that ended before it was told to.
int waitInEveryWay(ScannedChild &Parent) {
  sigset_t Wake;
  sigemptyset(&Wake);
  sigaddset(&Wake, SIGUSR1);
  sigprocmask(SIG_BLOCK, &Wake, nullptr);
  int Pair[2];
  socketpair(AF_UNIX, SOCK_STREAM, 0, Pair);
  const timeval Patience = {600, 0};
  setsockopt(Pair[0], SOL_SOCKET, SO_RCVTIMEO, &Patience, sizeof Patience);
  const int Poll = epoll_create1(0);
  epoll_event Event = {EPOLLIN, {}};
  epoll_ctl(Poll, EPOLL_CTL_ADD, Pair[0], &Event);

  const timespec Long = {600, 0};
  char Byte = 0;
  std::atomic<int> Failed = 0;
  std::thread([&] { nanosleep(&Long, nullptr), Failed |= 1; }).detach();
  std::thread Waiters[] = {
      std::thread(
          [&] { Failed |= epoll_wait(Poll, &Event, 1, -1) == 1 ? 0 : 2; }),
      std::thread([&] { Failed |= read(Pair[0], &Byte, 1) == 0 ? 0 : 4; }),
      std::thread([&] {
        Failed |= sigtimedwait(&Wake, nullptr, &Long) == SIGUSR1 ? 0 : 8;
      })};
  Failed |= idleChild(Parent) ? 16 : 0;
  close(Pair[1]);
  kill(getpid(), SIGUSR1);
  for (std::thread &Waiter : Waiters)
    Waiter.join();
  _exit(Failed);
}

TEST(Stop, InterruptsNoWait) {
  ScannedChild Child(waitInEveryWay);
  ASSERT_TRUE(Child.hear());
  for (int Round = 0; Round < 3; ++Round) {
    ASSERT_TRUE(allThreadsBecome(Child.Pid, 'S'));
    const auto Stopped = stopProcess(Child.Pid);
    EXPECT_EQ(Stopped->threads().size(), 5U);
    EXPECT_EQ(Stopped->threads().front().Id, Stopped->pid());
    // It ignores this one, which the kernel keeps only since it is traced.
    kill(Child.Pid, SIGWINCH);
  }
  ASSERT_TRUE(allThreadsBecome(Child.Pid, 'S'));
  EXPECT_EQ(Child.finish(), 0);
}

TEST(Stop, EndsWithAToolThatIsKilled) {
  ScannedChild Child(waitInEveryWay);
  ASSERT_TRUE(Child.hear() && allThreadsBecome(Child.Pid, 'S'));
  {
    const ScannedChild Tool([&](ScannedChild &Parent) {
      const auto Stopped = stopProcess(Child.Pid);
      return idleChild(Parent);
    });
    ASSERT_TRUE(Tool.hear() && allThreadsBecome(Child.Pid, 't'));
    EXPECT_CONTAINS(failureOf([&] { stopProcess(Child.Pid); }),
                    "(process " + std::to_string(Tool.Pid) + "); detach");
  }
  ASSERT_TRUE(allThreadsBecome(Child.Pid, 'S'));
  EXPECT_EQ(Child.finish(), 0);
}

TEST(Stop, InterruptsNoWaitWhenRefusedHalfway) {
  ScannedChild Child(waitInEveryWay);
  ASSERT_TRUE(Child.hear() && allThreadsBecome(Child.Pid, 'S'));
  {
    const ScannedChild Debugger([&](ScannedChild &Parent) {
      ptrace(PTRACE_SEIZE, Child.Pid, nullptr, nullptr);
      return idleChild(Parent);
    });
    ASSERT_TRUE(Debugger.hear());
    EXPECT_CONTAINS(failureOf([&] { stopProcess(Child.Pid); }), "being traced");
  }
  ASSERT_TRUE(allThreadsBecome(Child.Pid, 'S'));
  EXPECT_EQ(Child.finish(), 0);
}

#ifdef __x86_64__
TEST(Stop, LetsAHandlerInterruptAWait) {
  ScannedChild Child([](ScannedChild &Parent) {
    std::signal(SIGUSR1, [](int) {});
    const int Poll = epoll_create1(0);
    epoll_event Event;
    Parent.tell();
    return epoll_wait(Poll, &Event, 1, 30'000) != -1 || errno != EINTR;
  });
  ASSERT_TRUE(Child.hear() && allThreadsBecome(Child.Pid, 'S'));
  stopProcess(Child.Pid), kill(Child.Pid, SIGUSR1);
  EXPECT_EQ(Child.wait(), 0);
}
#endif

TEST(Stop, LosesNoSignal) {
  ScannedChild Child([](ScannedChild &Parent) {
    // Each is handled before `raise` returns.
    for (int Thread = 0; Thread < 2; ++Thread)
      std::thread([] {
        static thread_local volatile bool WasHandled;
        std::signal(SIGRTMIN, [](int) { WasHandled = true; });
        do
          WasHandled = false, raise(SIGRTMIN);
        while (WasHandled);
        _exit(1);
      }).detach();
    return idleChild(Parent);
  });
  ASSERT_TRUE(Child.hear());
  for (int Round = 0; Round < 40; ++Round)
    stopProcess(Child.Pid);
  EXPECT_EQ(Child.finish(), 0);
}

TEST(Stop, LeavesAStoppedProcessStopped) {
  ScannedChild Child([](ScannedChild &Parent) {
    std::thread(pause).detach();
    return idleChild(Parent);
  });
  ASSERT_TRUE(Child.hear());
  kill(Child.Pid, SIGSTOP);
  ASSERT_TRUE(allThreadsBecome(Child.Pid, 'T'));
  EXPECT_EQ(stopProcess(Child.Pid)->threads().size(), 2U);
  EXPECT_TRUE(allThreadsBecome(Child.Pid, 'T'));
  kill(Child.Pid, SIGCONT);
  EXPECT_EQ(Child.finish(), 0);
}

void startSuccessor() { std::thread(startSuccessor).detach(); }

TEST(Stop, CatchesThreadsThatComeAndGo) {
  ScannedChild Child([](ScannedChild &Parent) {
    for (int Chain = 0; Chain < 3; ++Chain)
      startSuccessor();
    return idleChild(Parent);
  });
  ASSERT_TRUE(Child.hear());
  for (int Round = 0; Round < 50; ++Round) {
    const auto Stopped = stopProcess(Child.Pid);
    std::vector<uint32_t> Living = listThreads(Child.Pid);
    std::erase_if(Living, hasEnded);
    ASSERT_EQ(Stopped->threads().size(), Living.size());
    ASSERT_GE(Living.size(), 4U);
    for (const uint32_t Id : Living)
      ASSERT_EQ(statusOf(Id, "State").front(), 't');
  }
  EXPECT_EQ(Child.finish(), 0);
}

TEST(Stop, OutlastsAnExecByAnotherThread) {
  for (int Round = 0; Round < 10; ++Round) {
    const ScannedChild Child([](ScannedChild &Parent) {
      std::thread([&] {
        std::thread(pause).detach();
        Parent.tell();
        execlp("sleep", "sleep", "600", nullptr);
      }).join();
      return 1;
    });
    ASSERT_TRUE(Child.hear());
    while (stopProcess(Child.Pid)->threads().size() != 1)
      std::this_thread::yield();
  }
}

TEST(Stop, DoesWithoutTheMainThread) {
  static uint64_t Word = 0;
  ScannedChild Child([](ScannedChild &Parent) {
    Word = 42;
    std::thread([&] { _exit(idleChild(Parent)); }).detach();
    return static_cast<int>(syscall(SYS_exit, 0));
  });
  ASSERT_TRUE(Child.hear() && eventually([&] { return hasEnded(Child.Pid); }));
  const auto At = reinterpret_cast<uintptr_t>(&Word);
  const AddressRange Wanted[] = {{At, At + 8}};
  EXPECT_EQ(wordIn(*stopProcess(Child.Pid)->keep(Wanted), At), 42U);
  EXPECT_EQ(Child.finish(), 0);
}

TEST(Stop, GivesUpOnVforkAndLetsGo) {
  ScannedChild Child([](ScannedChild &Parent) {
    // As vfork, but with memory of its own.
    if (syscall(SYS_clone, CLONE_VFORK | SIGCHLD, 0, 0, 0, 0) == 0)
      _exit(idleChild(Parent));
    return 0;
  });
  ASSERT_TRUE(Child.hear() && allThreadsBecome(Child.Pid, 'D'));
  EXPECT_CONTAINS(failureOf([&] { stopProcess(Child.Pid); }), "in vfork");
  EXPECT_TRUE(eventually([&] { return tracerOf(Child.Pid) == 0; }));
  EXPECT_EQ(Child.finish(), 0);
}

TEST(Stop, LeavesTheExitStatus) {
  ScannedChild Child([](ScannedChild &Parent) {
    std::thread(pause).detach();
    return idleChild(Parent);
  });
  ASSERT_TRUE(Child.hear());
  {
    const auto Stopped = stopProcess(Child.Pid);
    kill(Child.Pid, SIGKILL);
    ASSERT_TRUE(allThreadsBecome(Child.Pid, 'Z'));
    const AddressRange All[] = {{0, UINT64_MAX}};
    EXPECT_CONTAINS(failureOf([&] { Stopped->keep(All); }), "was killed");
  }
  EXPECT_CONTAINS(failureOf([&] { stopProcess(Child.Pid); }), "has ended");
  EXPECT_EQ(Child.wait(), SIGKILL);
}

TEST(Stop, ReadsRegisters) {
  constexpr uint64_t General = 0x1234567890abcdef, Vector = General + 1;
  static volatile bool IsSet = false;
  const ScannedChild Child([](ScannedChild &) {
#ifdef __x86_64__
    asm volatile("lea 1(%1), %%rdi; movq %%rdi, %%xmm9; xor %%edi, %%edi;"
                 "movb $1, (%0); 1: jmp 1b" ::"r"(&IsSet),
                 "r"(General)
                 : "rdi");
#else
    asm volatile("add x9, %1, 1; fmov d9, x9; mov x9, 1; strb w9, [%0];"
                 "1: b 1b" ::"r"(&IsSet),
                 "r"(General)
                 : "x9");
#endif
    return 0;
  });
  std::unique_ptr<Target> Stopped;
  ASSERT_TRUE(eventually([&] {
    Stopped.reset();
    Stopped = stopProcess(Child.Pid);
    char Flag = 0;
    return Stopped->read(reinterpret_cast<uintptr_t>(&IsSet), {&Flag, 1}) &&
           Flag;
  }));
  const StoppedThread &Thread = Stopped->threads().front();
  EXPECT_NE(std::ranges::count(Thread.Registers, General), 0);
  EXPECT_NE(std::ranges::count(Thread.Registers, Vector), 0);
  EXPECT_EQ(Thread.ThreadPointer,
            reinterpret_cast<uintptr_t>(__builtin_thread_pointer()));
  EXPECT_LT(reinterpret_cast<uintptr_t>(&Stopped) - Thread.StackPointer, 4096U);
}

TEST(Stop, ReadsAWaitingProcessWithoutPtrace) {
  static uint64_t Word = 0;
  const ScannedChild Child([](ScannedChild &Parent) {
    Word = 42;
    idleChild(Parent);
    std::thread(pause).detach();
    return idleChild(Parent);
  });
  ASSERT_TRUE(Child.hear() && allThreadsBecome(Child.Pid, 'S'));
  const StoppedThread Traced = stopProcess(Child.Pid)->threads().front();
  std::thread([&] {
    forbid(SYS_ptrace);
    forbid(SYS_process_vm_readv);
    EXPECT_CONTAINS(failureOf([&] { stopProcess(Child.Pid); }), "seccomp");
    const auto Alone = stopProcess(Child.Pid, Waiting);
    EXPECT_EQ(Alone->threads().front().StackPointer, Traced.StackPointer);
    const auto At = reinterpret_cast<uintptr_t>(&Word);
    const AddressRange Wanted[] = {{At, At + 8}};
    EXPECT_EQ(wordIn(*Alone->keep(Wanted), At), 42U);
    EXPECT_TRUE(Alone->Doubts.empty());

    ASSERT_TRUE(Child.tell() && Child.hear() &&
                allThreadsBecome(Child.Pid, 'S'));
    EXPECT_CONTAINS(stopProcess(Child.Pid, Waiting)->Doubts.at(0),
                    "other threads ran");
  }).join();
}

TEST(Stop, SaysWhyItMayNot) {
  const ScannedChild Ours(idleChild);
  ASSERT_TRUE(Ours.hear());
  ScannedChild Tool([&](ScannedChild &) {
    constexpr uid_t Nobody = 65534;
    if (getuid() == 0 && setgid(Nobody) == 0 && setuid(Nobody) == 0)
      EXPECT_CONTAINS(failureOf([&] { stopProcess(Ours.Pid); }),
                      "another user");
    if (getuid() == 0)
      return 0;
    prctl(PR_SET_DUMPABLE, 0);
    const ScannedChild Hidden(idleChild);
    EXPECT_CONTAINS(failureOf([&] { stopProcess(Hidden.Pid, Waiting); }),
                    "not dumpable");
    return static_cast<int>(HasFailure());
  });
  EXPECT_EQ(Tool.wait(), 0);
}

} // namespace
