//===- SystemCall.cpp - The runtime's only way to the kernel --------------===//

#include "support/SystemCall.h"

#include "support/Support.h"
#include "support/ThreadLocal.h"

#include <linux/audit.h>
#include <unistd.h>

#include <algorithm>

namespace mprof::rt {
namespace {

#if defined(__x86_64__)
constexpr uint32_t Architecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr uint32_t Architecture = AUDIT_ARCH_AARCH64;
#else
constexpr uint32_t Architecture = 0;
#endif

/// Some milliseconds. A call may block, or its thread be gone after a fork.
constexpr int MaxSpins = 1 << 25;

Confinement *Confinements;
int CallsUnderWay;

} // namespace

long unfilteredSystemCall(long Number, const SystemCallArguments &Arguments) {
  const auto [A, B, C, D, E, F] = Arguments;
#if defined(__x86_64__)
  register long R10 __asm__("r10") = D, R8 __asm__("r8") = E,
                    R9 __asm__("r9") = F;
  __asm__ volatile("syscall"
                   : "+a"(Number)
                   : "D"(A), "S"(B), "d"(C), "r"(R10), "r"(R8), "r"(R9)
                   : "rcx", "r11", "memory");
  return Number;
#elif defined(__aarch64__)
  register long X0 __asm__("x0") = A, X1 __asm__("x1") = B,
                   X2 __asm__("x2") = C, X3 __asm__("x3") = D,
                   X4 __asm__("x4") = E, X5 __asm__("x5") = F,
                   X8 __asm__("x8") = Number;
  __asm__ volatile("svc 0"
                   : "+r"(X0)
                   : "r"(X1), "r"(X2), "r"(X3), "r"(X4), "r"(X5), "r"(X8)
                   : "memory");
  return X0;
#else
  const int Before = errno;
  long Result = syscall(Number, A, B, C, D, E, F);
  Result = Result == -1 ? -errno : Result;
  errno = Before;
  return Result;
#endif
}

bool isAllowed(long Number, const SystemCallArguments &Arguments) {
  seccomp_data Call = {static_cast<int>(Number),
                       Architecture,
                       reinterpret_cast<uintptr_t>(&unfilteredSystemCall),
                       {}};
  std::copy(Arguments.begin(), Arguments.end(), Call.args);
  bool BindsAll = false;
  for (const Confinement *C = loadAcquire(Confinements); C; C = C->Next) {
    if (loadRelaxed(C->IsWithdrawn))
      continue;
    BindsAll |= C->IsForAllThreads;
    const bool Binds = BindsAll || threadSerial() == C->Installer ||
                       threadSerial() > C->LastThreadBefore;
    if (Binds && !filterAllows(C->Filter, Call))
      return false;
  }
  return true;
}

long filteredSystemCall(long Number, const SystemCallArguments &Arguments) {
  addAtomically(CallsUnderWay, 1);
  const long Result = isAllowed(Number, Arguments)
                          ? unfilteredSystemCall(Number, Arguments)
                          : -Forbidden;
  addAtomically(CallsUnderWay, -1);
  return Result;
}

pid_t processId() {
  return static_cast<pid_t>(std::max(systemCall(SYS_getpid), 0L));
}

bool isProcess(pid_t Pid) {
  const pid_t Caller = processId();
  return !Caller || Caller == Pid;
}

void addConfinement(Confinement &Added) {
  Added.Installer = threadSerial();
  Added.LastThreadBefore = loadRelaxed(LastThreadSerial);
  pushAtomically(Confinements, &Added);
}

void awaitCallsUnderWay() {
  for (int Spins = 0; Spins < MaxSpins && loadAcquire(CallsUnderWay); ++Spins) {
  }
}

bool isConfined() { return loadRelaxed(Confinements); }

} // namespace mprof::rt
