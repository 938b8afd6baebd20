//===- scan_desk.h - How a process asks for a scan --------------*- C++ -*-===//
//
// `memprof run` makes a Desk in shared memory, and names it in MEMPROF_SCAN as
// `inode:path`. Each process maps it at its start, and forked children inherit
// that. Asking then takes only `futex`, so it still works after chroot, setuid
// or a seccomp filter, and needs no descriptor. Not for users.
//
//   the process                          the tool
//   claims a free ticket, fills it in
//   State = Desk::Clerk, rings the bell  stops the process and copies it
//   sleeps on State                      State = Answered
//   State = Free
//
// `Clerk` and each `State` are robust futexes of the tool's. So if it dies, the
// kernel answers every ticket, and no process needs a time limit.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_SCAN_DESK_H
#define MEMPROF_SCAN_DESK_H

#include <linux/futex.h>
#include <stdint.h>

namespace mprof::desk {

inline constexpr uint32_t Version = 1;

enum class Moment : uint32_t {
  Exit,
  Peak,   ///< Just before a free or the end.
  Growth, ///< Stands in for the peak, if the process is killed before that.
  Size,
  Call,
};

struct Addresses {
  uint64_t Start, End;
};

/// The words of the asking thread's stack that only earlier calls wrote. The
/// first range is all below its live frames, which hold its registers too.
struct DeadStack {
  Addresses Ranges[3];
};

struct Request {
  Moment At;
  uint32_t IsRebuilt;         ///< Whether code with stacks has allocated.
  uint32_t Pid, PidNamespace; ///< As in its profile's header, like the next.
  uint64_t StartUnixMicros;
  uint64_t SizeBytes; ///< The Size that it passed. Several threads may ask.
  uint64_t LiveBytes;
  uint64_t ThreadPointer;
  DeadStack Dead;
  char Name[256]; ///< Of a Call, ended by a NUL.
};

/// Beside these, a ticket that waits has the value of `Desk::Clerk`.
enum TicketState : uint32_t {
  Free = 0,
  Claimed = FUTEX_WAITERS,
  Answered = FUTEX_OWNER_DIED, ///< A bit. In `Clerk`, the desk is closed.
};

struct Ticket {
  uint32_t State;
  int32_t Error; ///< An errno value, or 0.
  Request Asked;
};

struct Desk {
  uint32_t Version;
  uint32_t Clerk; ///< The tool's thread id, with FUTEX_WAITERS.
  uint32_t Bell;  ///< Counts requests.
  uint16_t WantsExit, WantsPeak;
  uint64_t RunId;
  uint64_t Sizes[64]; ///< Rising, and then zeros.
  Ticket Tickets[64];
};

} // namespace mprof::desk

#endif // MEMPROF_SCAN_DESK_H
