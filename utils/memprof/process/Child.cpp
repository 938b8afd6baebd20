//===- Child.cpp - Runs a program as if directly --------------------------===//

#include "process/Child.h"

#include "process/ProcessTable.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace mprof {
namespace {

int spawn(const std::vector<std::string> &Command,
          const std::function<void()> &Prepare, const sigset_t &Mask,
          pid_t &Pid) {
  std::vector<char *> Arguments;
  Arguments.reserve(Command.size() + 1);
  for (const std::string &Argument : Command)
    Arguments.push_back(const_cast<char *>(Argument.c_str()));
  Arguments.push_back(nullptr);

  // Brings back why `exec` failed, or is closed by its success.
  int Pipe[2];
  if (pipe2(Pipe, O_CLOEXEC) != 0)
    return errno;
  Pid = fork();
  if (Pid == 0) {
    Prepare();
    sigprocmask(SIG_SETMASK, &Mask, nullptr);
    execvp(Arguments[0], Arguments.data());
    const int Error = errno;
    _exit(write(Pipe[1], &Error, sizeof Error) < 0 ? 126 : 127);
  }
  int Error = Pid < 0 ? errno : 0;
  close(Pipe[1]);
  if (read(Pipe[0], &Error, sizeof Error) > 0)
    waitpid(Pid, nullptr, 0);
  close(Pipe[0]);
  return Error;
}

int waitFor(pid_t Pid, const sigset_t &Signals, const ChildHooks &Hooks) {
  int Status = 0;
  // Orphans that we adopted are reaped on the way.
  for (pid_t Ended = 0; Ended != Pid || WIFSTOPPED(Status);) {
    Ended = waitpid(-1, &Status, WNOHANG);
    if (Ended < 0)
      break;
    if (Ended != 0)
      continue;
    Hooks.BeforeSleep();
    siginfo_t Info = {};
    const int Signal = sigwaitinfo(&Signals, &Info);
    // The terminal sends its signals to the child too, and one that the child
    // sent to its group has reached it already.
    if (Signal > 0 && Signal != SIGCHLD && Info.si_code != SI_KERNEL &&
        Info.si_pid != Pid)
      kill(Pid, Signal);
  }
  return Status;
}

bool hasChildren() {
  pid_t Ended = 0;
  do
    Ended = waitpid(-1, nullptr, WNOHANG);
  while (Ended > 0);
  return Ended == 0;
}

using Processes = std::vector<ProcessEntry>;

Processes childrenBut(const Processes &Others) {
  Processes Found = listProcesses();
  std::erase_if(Found, [&](const ProcessEntry &Process) {
    return static_cast<pid_t>(Process.Parent) != getpid() ||
           std::ranges::any_of(Others, [&](const ProcessEntry &Other) {
             return Other.Pid == Process.Pid &&
                    Other.StartTicks == Process.StartTicks;
           });
  });
  return Found;
}

bool hasOrphans(const Processes &Inherited) {
  return hasChildren() &&
         (Inherited.empty() || !childrenBut(Inherited).empty());
}

void waitForOrphans(const sigset_t &Signals, const Processes &Inherited,
                    const ChildHooks &Hooks) {
  while (hasOrphans(Inherited)) {
    Hooks.BeforeSleep();
    siginfo_t Info = {};
    const int Signal = sigwaitinfo(&Signals, &Info);
    if (Signal <= 0 || Signal == SIGCHLD)
      continue;
    for (const ProcessEntry &Process : childrenBut(Inherited)) {
      const auto Pid = static_cast<pid_t>(Process.Pid);
      // A daemon has left the group that the terminal sends signals to.
      if (Info.si_pid != Pid &&
          (Info.si_code != SI_KERNEL || getpgid(Pid) != getpgrp()))
        kill(Pid, Signal);
    }
  }
}

} // namespace

ChildOutcome runChild(const std::vector<std::string> &Command,
                      const ChildHooks &Hooks) {
  const std::function<void()> &OnOrphans = Hooks.OnOrphans;
  sigset_t Signals, Before;
  sigemptyset(&Signals);
  for (const int Signal :
       {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2})
    sigaddset(&Signals, Signal);
  // While SIGCHLD is ignored, a child's status is thrown away.
  std::signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &Signals, &Before);

  // A shell may leave us children, as for `2> >(tee log)`, that wait for us.
  const Processes Inherited =
      OnOrphans && hasChildren() ? childrenBut({}) : Processes();
  if (OnOrphans)
    prctl(PR_SET_CHILD_SUBREAPER, 1);
  ChildOutcome Outcome;
  Outcome.StartError = spawn(Command, Hooks.Prepare, Before, Outcome.Pid);
  if (Outcome.StartError != 0) {
    Outcome.Status = Outcome.StartError == ENOENT ? 127 : 126;
  } else if (const int Status = waitFor(Outcome.Pid, Signals, Hooks);
             WIFSIGNALED(Status)) {
    Outcome.Signal = WTERMSIG(Status);
    Outcome.Status = 128 + Outcome.Signal;
  } else {
    Outcome.Status = WEXITSTATUS(Status);
  }

  if (OnOrphans && hasOrphans(Inherited)) {
    OnOrphans();
    waitForOrphans(Signals, Inherited, Hooks);
  }

  // What is still pending was meant for the child, and must not cost the
  // report.
  const timespec NoWait = {};
  while (sigtimedwait(&Signals, nullptr, &NoWait) > 0) {
  }
  sigprocmask(SIG_SETMASK, &Before, nullptr);
  return Outcome;
}

} // namespace mprof
