//===- Signals.h - The calling thread's signal mask -------------*- C++ -*-===//

#ifndef MEMPROF_RUNTIME_SUPPORT_SIGNALS_H
#define MEMPROF_RUNTIME_SUPPORT_SIGNALS_H

#include "support/SystemCall.h"

#include <signal.h>
#include <stdint.h>

namespace mprof::rt {

/// As the kernel takes it: one bit for each signal.
using SignalSet = uint64_t;

constexpr SignalSet setOf(int Signal) { return SignalSet{1} << (Signal - 1); }

/// All but those with which a garbage collector stops a thread, and then waits.
inline constexpr SignalSet SignalsThatMayJump =
    ~(setOf(SIGPWR) | setOf(SIGXCPU));

/// Holds signals back while it lives.
class SignalsHeld {
public:
  explicit SignalsHeld(SignalSet Held)
      : IsInForce(systemCall(SYS_rt_sigprocmask, SIG_BLOCK, &Held, &Before,
                             sizeof Held) == 0) {}
  ~SignalsHeld() {
    if (IsInForce)
      systemCall(SYS_rt_sigprocmask, SIG_SETMASK, &Before, 0, sizeof Before);
  }
  SignalsHeld(const SignalsHeld &) = delete;
  SignalsHeld &operator=(const SignalsHeld &) = delete;

  /// Forgets those of `Held` that have come, unless the caller held them too.
  void dropPending(SignalSet Held) const {
    constexpr timespec NoWait = {};
    Held &= ~Before;
    while (IsInForce && systemCall(SYS_rt_sigtimedwait, &Held, 0, &NoWait,
                                   sizeof Held) > 0) {
    }
  }

private:
  SignalSet Before = 0;
  const bool IsInForce;
};

/// A handler runs with its own signal blocked.
inline bool mayBeInSignalHandler() {
  SignalSet Blocked = 0;
  return systemCall(SYS_rt_sigprocmask, SIG_BLOCK, 0, &Blocked,
                    sizeof Blocked) != 0 ||
         Blocked != 0;
}

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SUPPORT_SIGNALS_H
