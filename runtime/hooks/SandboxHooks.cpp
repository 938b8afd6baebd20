//===- SandboxHooks.cpp - Sees the program confine itself -----------------===//
//
// A seccomp filter goes in by `prctl` or by `syscall`, also from libseccomp.
// The runtime takes a copy on the way: see SystemCall.h. The limit on locked
// memory is the other one that it could break: see MemoryLocking.h.
//
//===----------------------------------------------------------------------===//

#include "hooks/SandboxHooks.h"

#include "hooks/MappingHooks.h"
#include "recorder/MemoryLocking.h"
#include "support/Memory.h"
#include "support/SystemCall.h"
#include "system/Clock.h"
#include "system/NextFunction.h"

#include <linux/prctl.h>

#include <algorithm>

namespace mprof::rt {
namespace {

/// Both are variadic, which makes no difference to how integers are passed.
long (*NextSyscall)(long, long, long, long, long, long, long);
int (*NextPrctl)(int, long, long, long, long);

#ifdef MEMPROF_SEES_SECCOMP

/// An empty filter allows nothing. That is also all that strict mode leaves the
/// runtime, and the safe answer when there is no memory for a copy.
Confinement *copyOf(const sock_fprog *Program) {
  static Confinement LastResort;
  static bool LastResortIsTaken;
  const size_t Length = Program ? Program->len : 0;
  auto *Steps =
      static_cast<sock_filter *>(allocateForever(Length * sizeof(sock_filter)));
  if (Steps && Program)
    std::copy_n(Program->filter, Length, Steps);
  if (Confinement *Copy = makeForever(Confinement{{Steps, Steps ? Length : 0}}))
    return Copy;
  return __atomic_exchange_n(&LastResortIsTaken, true, __ATOMIC_RELAXED)
             ? nullptr
             : &LastResort;
}

/// `Program` is null for strict mode. `Install` returns a negative number if
/// the kernel refuses.
template <class Action>
long confine(const sock_fprog *Program, bool IsForAllThreads, Action Install) {
  Confinement *Copy = copyOf(Program);
  if (Copy) {
    Copy->IsForAllThreads = IsForAllThreads;
    addConfinement(*Copy);
  }
  if (!isAllowed(SYS_clock_gettime, {CLOCK_MONOTONIC})) {
    const BusyScope Running;
    useCoarseClock();
  }
  if (IsForAllThreads)
    awaitCallsUnderWay();
  const long Result = Install();
  if (Result < 0 && Copy)
    storeRelaxed(Copy->IsWithdrawn, true);
  return Result;
}

/// Null for the empty ones with which libseccomp asks what the kernel can do.
const sock_fprog *filterAt(long Address) {
  const auto *Program = reinterpret_cast<const sock_fprog *>(Address);
  return Program && Program->filter && Program->len <= BPF_MAXINSNS ? Program
                                                                    : nullptr;
}

template <class Action>
long passOnPrctl(long Option, long Mode, long Address, Action Call) {
  if (static_cast<int>(Option) != PR_SET_SECCOMP)
    return Call();
  if (static_cast<int>(Mode) == SECCOMP_MODE_STRICT)
    return confine(nullptr, false, Call);
  if (static_cast<int>(Mode) == SECCOMP_MODE_FILTER && filterAt(Address))
    return confine(filterAt(Address), false, Call);
  return Call();
}

[[gnu::noinline]] long watchSystemCall(long Number, long A, long B, long C,
                                       long D, long E, long F) {
  const auto Call = [=] {
    return NextSyscall ? NextSyscall(Number, A, B, C, D, E, F)
                       : asLibcReturns(
                             unfilteredSystemCall(Number, {A, B, C, D, E, F}));
  };
  if (changesMappings(Number))
    return changeMappings(Number, {A, B, C, D, E, F},
                          __builtin_return_address(0));
  if (Number == SYS_mlockall)
    return asLibcReturns(lockProgramsMemory(static_cast<int>(A)));
  if (Number == SYS_prctl)
    return passOnPrctl(A, B, C, Call);
  if (Number != SYS_seccomp)
    return Call();
  const auto Operation = static_cast<unsigned>(A);
  const auto Flags = static_cast<unsigned>(B);
  if (Operation == SECCOMP_SET_MODE_STRICT && !Flags)
    return confine(nullptr, false, Call);
  if (Operation == SECCOMP_SET_MODE_FILTER && filterAt(C))
    return confine(filterAt(C), Flags & SECCOMP_FILTER_FLAG_TSYNC, Call);
  return Call();
}

#endif

} // namespace

void findNextSandboxFunctions() {
  NextSyscall = nextSymbol("syscall", NextSyscall);
  NextPrctl = nextSymbol("prctl", NextPrctl);
}

MEMPROF_HOOK int mlockallHook(int) __asm__("mlockall");

int mlockallHook(int Flags) {
  return static_cast<int>(asLibcReturns(lockProgramsMemory(Flags)));
}

#ifdef MEMPROF_SEES_SECCOMP

MEMPROF_HOOK long syscallHook(long, long, long, long, long, long,
                              long) __asm__("syscall");
MEMPROF_HOOK int prctlHook(int, long, long, long, long) __asm__("prctl");

long syscallHook(long Number, long A, long B, long C, long D, long E, long F) {
  // With no frame of ours, calls that return twice or on another stack work.
  if (NextSyscall && Number != SYS_seccomp && Number != SYS_prctl &&
      Number != SYS_mlockall && !changesMappings(Number))
    MEMPROF_JUMP NextSyscall(Number, A, B, C, D, E, F);
  MEMPROF_JUMP watchSystemCall(Number, A, B, C, D, E, F);
}

int prctlHook(int Option, long A, long B, long C, long D) {
  return static_cast<int>(passOnPrctl(Option, A, B, [=] {
    return NextPrctl ? NextPrctl(Option, A, B, C, D)
                     : asLibcReturns(unfilteredSystemCall(
                           SYS_prctl, {Option, A, B, C, D}));
  }));
}

#endif

} // namespace mprof::rt
