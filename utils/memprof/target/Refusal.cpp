//===- Refusal.cpp - Why a process cannot be traced -----------------------===//

#include "target/Refusal.h"

#include "process/ProcessTable.h"

#include "llvm/ADT/StringExtras.h"

#include <algorithm>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <unistd.h>

namespace mprof {
namespace {

bool mayTraceAnyProcess() {
  constexpr unsigned CapSysPtrace = 19;
  uint64_t Held = 0;
  return llvm::to_integer(statusOf(getpid(), "CapEff"), Held, 16) &&
         (Held >> CapSysPtrace & 1);
}

/// Whether all of the thread's `Uid` or `Gid` are `Own`.
bool hasOnlyId(uint32_t Thread, const char *Kind, unsigned Own) {
  const std::string Ids = statusOf(Thread, Kind);
  return llvm::all_of(llvm::split(Ids, '\t'), [Own](llvm::StringRef Id) {
    return Id == std::to_string(Own);
  });
}

std::string explainRefusal(uint32_t Thread, int Errno) {
  // No process has id 0, so any other answer is a filter's.
  if (ptrace(PTRACE_INTERRUPT, 0, nullptr, nullptr) != 0 && errno != ESRCH)
    return "a seccomp filter forbids ptrace here; allow it, as `docker run "
           "--cap-add SYS_PTRACE` does, or scan a core file";
  if (const uint32_t Tracer = tracerOf(Thread))
    return "it is being traced by " + statusOf(Tracer, "Name") + " (process " +
           statusOf(Tracer, "Tgid") +
           "); detach that, or scan a core from gdb's `gcore`";

  const std::string Scope =
      readIfAllowed("/proc/sys/kernel/yama/ptrace_scope").value_or("0");
  if (Scope.starts_with('3'))
    return "kernel.yama.ptrace_scope is 3, which forbids ptrace until the "
           "next boot; scan a core file";
  if (!mayTraceAnyProcess()) {
    if (!hasOnlyId(Thread, "Uid", getuid()) ||
        !hasOnlyId(Thread, "Gid", getgid()))
      return "it runs as another user or group; scan it as that user, or with "
             "CAP_SYS_PTRACE, as sudo gives";
    // The kernel gives such a process's files to root.
    if (struct stat Status = {};
        stat((procFolder(Thread) + "/mem").c_str(), &Status) == 0 &&
        Status.st_uid != getuid())
      return "it is not dumpable, as after a change of user; scan it with "
             "sudo, or have it call prctl(PR_SET_DUMPABLE, 1)";
    if (Scope.starts_with('2'))
      return "kernel.yama.ptrace_scope is 2; scan it with sudo";
    if (Scope.starts_with('1'))
      return "kernel.yama.ptrace_scope is 1, so only its ancestors may; scan "
             "it with sudo, start it with `memprof run`, or set that to 0";
  }
  return std::string(std::strerror(Errno)) +
         "; scan it with CAP_SYS_PTRACE where no security module forbids "
         "ptrace, or scan a core file";
}

} // namespace

std::string nameProcess(uint32_t Pid) {
  return "process " + std::to_string(Pid);
}

Refusal::Refusal(uint32_t Pid, uint32_t Thread, int Errno)
    : Failure("cannot stop " + nameProcess(Pid),
              explainRefusal(Thread, Errno)) {}

uint32_t tracerOf(uint32_t Thread) {
  uint32_t Tracer = 0;
  return llvm::to_integer(statusOf(Thread, "TracerPid"), Tracer) ? Tracer : 0;
}

bool hasEnded(uint32_t Thread) {
  const std::string State = statusOf(Thread, "State");
  return State.empty() || State[0] == 'Z' || State[0] == 'X';
}

void requireProcess(uint32_t Pid) {
  const std::string Group = statusOf(Pid, "Tgid");
  if (Group.empty())
    throw Failure(std::to_string(Pid), "no such process");
  if (Group != std::to_string(Pid))
    throw Failure(std::to_string(Pid),
                  "that is a thread; scan its process, " + Group);
  if (Pid == static_cast<uint32_t>(getpid()))
    throw Failure(nameProcess(Pid), "that is this command itself");
  if (hasEnded(Pid) && statusOf(Pid, "Threads") == "1")
    throw Failure(nameProcess(Pid), "it has ended");
}

} // namespace mprof
