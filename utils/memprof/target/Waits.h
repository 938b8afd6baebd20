//===- Waits.h - Threads that wait in system calls --------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_TARGET_WAITS_H
#define MEMPROF_TOOL_TARGET_WAITS_H

#include "target/Target.h"

#include <array>

namespace mprof {

/// The kernel's ERESTARTNOHAND, as a call's result. It is EINTR if a signal's
/// handler runs, and otherwise the call is made again.
inline constexpr auto RestartUnlessHandled = static_cast<uint64_t>(-514);

/// What /proc says of a thread that sleeps in a system call.
struct WaitingCall {
  uint64_t Number = 0;
  std::array<uint64_t, 6> Arguments = {};
  uint64_t StackPointer = 0, ProgramCounter = 0;
};
/// None for a thread that runs.
std::optional<WaitingCall> waitingCallOf(uint32_t Thread);

/// A stop makes some waits fail with EINTR although no handler runs, as
/// signal(7) lists. This makes them start again instead.
class WaitRestarter {
public:
  /// Call it before the thread is interrupted.
  explicit WaitRestarter(uint32_t Thread);

  /// Call it from the tracer as soon as the thread has stopped. The change is
  /// in the thread's registers, so it holds even if the tool is killed.
  void restart() const;

private:
  uint32_t Thread;
  [[maybe_unused]] std::optional<WaitingCall> Before;
};

} // namespace mprof

#endif // MEMPROF_TOOL_TARGET_WAITS_H
