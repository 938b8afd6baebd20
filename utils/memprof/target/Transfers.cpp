//===- Transfers.cpp - Writes and reads that a stop cut short -------------===//

#include "target/Transfers.h"

#include "process/ProcessTable.h"
#include "target/Waits.h"

#include "memprof/scan_anchor.h"

#include <climits>
#include <filesystem>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/xattr.h>

namespace mprof {

#ifdef __x86_64__
namespace {

using Buffer = anchor::TransferFrame::Buffer;

/// `Move` is process_vm_readv or its twin. Unlike ptrace, they heed a guard.
bool moveBytes(decltype(process_vm_readv) Move, uint32_t Thread, Buffer There,
               void *Here) {
  const iovec Local = {Here, There.Bytes}, Remote = std::bit_cast<iovec>(There);
  return Move(static_cast<pid_t>(Thread), &Local, 1, &Remote, 1, 0) ==
         static_cast<ssize_t>(There.Bytes);
}

/// Whether a short count from this descriptor is no message's or file's end.
bool isStream(uint32_t Thread, int Descriptor) {
  const std::string Link =
      procFolder(Thread) + "/fd/" + std::to_string(Descriptor);
  std::error_code Gone;
  if (std::filesystem::is_socket(Link, Gone)) {
    char Name[32] = {};
    getxattr(Link.c_str(), "system.sockprotoname", Name, sizeof Name - 1);
    const std::string_view Protocol = Name;
    return Protocol.starts_with("TCP") || Protocol.ends_with("-STREAM");
  }
  const std::string Path = std::filesystem::read_symlink(Link, Gone);
  return std::filesystem::is_fifo(Link, Gone) ||
         Path.starts_with("/dev/pts/") || Path.starts_with("/dev/tty");
}

struct CutTransfer {
  user_regs_struct Registers = {};
  std::vector<Buffer> Rest;
};

/// All that the call was given. Empty unless it should have moved them all.
std::vector<Buffer> buffersOf(uint32_t Thread, const user_regs_struct &Call) {
  Buffer Given = {Call.rsi, Call.rdx};
  switch (Call.orig_rax) {
  case SYS_recvfrom:
    if ((Call.r10 & (MSG_WAITALL | MSG_PEEK | MSG_OOB | MSG_ERRQUEUE)) !=
        MSG_WAITALL)
      return {};
    return {Given};
  case SYS_write:
  case SYS_sendto:
    return {Given};
  case SYS_sendmsg:
    if (!moveBytes(process_vm_readv, Thread,
                   {Call.rsi + offsetof(msghdr, msg_iov), sizeof Given},
                   &Given))
      return {};
    [[fallthrough]];
  case SYS_writev: {
    std::vector<Buffer> List(std::min<uint64_t>(Given.Bytes, IOV_MAX));
    if (moveBytes(process_vm_readv, Thread,
                  {Given.Start, List.size() * sizeof(Buffer)}, List.data()))
      return List;
    return {};
  }
  default:
    return {};
  }
}

std::optional<CutTransfer> findCutTransfer(uint32_t Thread) {
  CutTransfer Cut;
  const user_regs_struct &Call = Cut.Registers;
  if (ptrace(PTRACE_GETREGS, Thread, nullptr, &Cut.Registers) != 0 ||
      static_cast<int64_t>(Call.rax) <= 0)
    return std::nullopt;
  uint64_t Done = Call.rax;
  for (const Buffer &Each : buffersOf(Thread, Call)) {
    const uint64_t Part = std::min(Done, Each.Bytes);
    Done -= Part;
    if (Part != Each.Bytes)
      Cut.Rest.push_back({Each.Start + Part, Each.Bytes - Part});
  }
  if (Cut.Rest.empty() || Cut.Rest.size() > anchor::TransferFrame::MaxBuffers ||
      !isStream(Thread, static_cast<int>(Call.rdi)))
    return std::nullopt;
  return Cut;
}

} // namespace

bool hasCutTransfer(uint32_t Thread) {
  return findCutTransfer(Thread).has_value();
}

void finishCutTransfer(uint32_t Thread, uint64_t Code) {
  using anchor::TransferFrame;
  std::optional<CutTransfer> Cut = findCutTransfer(Thread);
  if (!Cut)
    return;
  user_regs_struct &Call = Cut->Registers;
  TransferFrame Frame = {0, Call.rsi, Call.rdx, Call.rip};
  // One that an earlier scan cut short keeps its frame.
  if (Call.rip != Code)
    Call.rsp -= TransferFrame::StackBytes;
  else if (!moveBytes(process_vm_readv, Thread, {Call.rsp, sizeof Frame},
                      &Frame))
    return;
  Frame.DoneBytes += Call.rax;
  std::ranges::copy(Cut->Rest, Frame.Buffers);
  const Buffer List = {Call.rsp + offsetof(TransferFrame, Buffers),
                       Cut->Rest.size()};
  if (Call.orig_rax == SYS_sendmsg) {
    // Its descriptors and credentials went with the first byte.
    Frame.Message.Buffers = List;
    Call.rsi = Call.rsp + offsetof(TransferFrame, Message);
  } else {
    const Buffer Next = Call.orig_rax == SYS_writev ? List : Cut->Rest.front();
    Call.rsi = Next.Start;
    Call.rdx = Next.Bytes;
  }
  // As if interrupted there, so that a signal's handler still ends the call.
  Call.rip = Code;
  Call.rax = RestartUnlessHandled;
  if (moveBytes(process_vm_writev, Thread, {Call.rsp, sizeof Frame}, &Frame))
    ptrace(PTRACE_SETREGS, Thread, nullptr, &Call);
}

#else
bool hasCutTransfer(uint32_t) { return false; }
void finishCutTransfer(uint32_t, uint64_t) {}
#endif

} // namespace mprof
