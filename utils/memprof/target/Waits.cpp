//===- Waits.cpp - Threads that wait in system calls ----------------------===//

#include "target/Waits.h"

#include "process/ProcessTable.h"
#include "target/Registers.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <algorithm>
#include <cerrno>
#include <elf.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>

namespace mprof {
namespace {

/// Whether the call has done nothing if it fails with EINTR. `close` has.
bool isRepeatableWait(uint64_t Call) {
  // The same on all processors, and not in older headers.
  constexpr uint64_t IoUringEnter = 426, EpollPwait2 = 441;
  static constexpr uint64_t Waits[] = {
#ifdef SYS_epoll_wait
      SYS_epoll_wait,
#endif
      SYS_epoll_pwait, EpollPwait2, SYS_rt_sigtimedwait, SYS_semop,
      SYS_semtimedop, SYS_io_getevents, IoUringEnter,
      // On a socket that has a timeout.
      SYS_accept, SYS_accept4, SYS_connect, SYS_recvfrom, SYS_recvmsg,
      SYS_recvmmsg, SYS_sendto, SYS_sendmsg, SYS_sendmmsg, SYS_read, SYS_readv,
      SYS_preadv2, SYS_write, SYS_writev, SYS_pwritev2, SYS_sendfile,
      SYS_splice};
  return std::ranges::find(Waits, Call) != std::end(Waits);
}

} // namespace

std::optional<WaitingCall> waitingCallOf(uint32_t Thread) {
  const std::string Line =
      readIfAllowed(procFolder(Thread) + "/syscall").value_or("");
  llvm::SmallVector<llvm::StringRef, 9> Fields;
  llvm::StringRef(Line).trim().split(Fields, ' ');
  std::array<uint64_t, 9> Words;
  if (Fields.size() != Words.size())
    return std::nullopt;
  for (size_t At = 0; At < Words.size(); ++At)
    if (Fields[At].getAsInteger(0, Words[At]))
      return std::nullopt;
  WaitingCall Call = {Words[0], {}, Words[7], Words[8]};
  std::copy_n(&Words[1], Call.Arguments.size(), Call.Arguments.begin());
  return Call;
}

// By the time of a stop, AArch64 has replaced the first argument by the result.
WaitRestarter::WaitRestarter(uint32_t Thread)
    : Thread(Thread),
      Before(ThisProcessor == Processor::AArch64 ? waitingCallOf(Thread)
                                                 : std::nullopt) {}

void WaitRestarter::restart() const {
  constexpr auto Interrupted = static_cast<uint64_t>(-EINTR);
  user_regs_struct Now = {};
  iovec Set = {&Now, sizeof Now};
  if (ptrace(PTRACE_GETREGSET, Thread, long{NT_PRSTATUS}, &Set) != 0 ||
      Set.iov_len != sizeof Now)
    return;
#ifdef __aarch64__
  if (!Before || Now.regs[0] != Interrupted || Now.regs[8] != Before->Number ||
      Now.pc != Before->ProgramCounter || Now.sp != Before->StackPointer ||
      !std::equal(&Now.regs[1], &Now.regs[6], &Before->Arguments[1]) ||
      !isRepeatableWait(Before->Number))
    return;
  Now.regs[0] = Before->Arguments[0];
  Now.pc -= 4;
#else
  if (Now.rax != Interrupted || !isRepeatableWait(Now.orig_rax))
    return;
  Now.rax = RestartUnlessHandled;
#endif
  ptrace(PTRACE_SETREGSET, Thread, long{NT_PRSTATUS}, &Set);
}

} // namespace mprof
