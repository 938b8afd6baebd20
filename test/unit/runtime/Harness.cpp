//===- Harness.cpp - What the runtime's units share -----------------------===//

#include "Harness.h"

#include "support/Memory.h"
#include "support/ThreadLocal.h"
#include "support/Warnings.h"

#include "memprof/profile_format.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>

namespace mprof::rt {

void runInChild(void (*Body)()) {
  fflush(nullptr);
  const pid_t Child = fork();
  ASSERT_GE(Child, 0);
  if (Child == 0) {
    // A test that hangs must not outlive the run.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const BusyScope Running;
    Body();
    fflush(nullptr);
    _exit(testing::Test::HasFailure());
  }
  int Status = 0;
  ASSERT_EQ(waitpid(Child, &Status, 0), Child);
  ASSERT_FALSE(WIFSIGNALED(Status)) << strsignal(WTERMSIG(Status));
  EXPECT_EQ(WEXITSTATUS(Status), 0);
}

std::string_view warnings() {
  static format::Header Header;
  keepWarningsIn(&Header);
  return Header.Warnings;
}

NoMemory::NoMemory() {
  // The runtime obeys its copy of a filter, so the kernel need not be told.
  static constexpr sock_filter AllButMmap[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  Refusal = makeForever(Confinement{AllButMmap});
  addConfinement(*Refusal);
  while (allocateForever(1, 1)) {
  }
}

} // namespace mprof::rt
