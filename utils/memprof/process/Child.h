//===- Child.h - Runs a program as if directly ------------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_PROCESS_CHILD_H
#define MEMPROF_TOOL_PROCESS_CHILD_H

#include <functional>
#include <string>
#include <vector>

namespace mprof {

struct ChildOutcome {
  int StartError = 0; ///< An errno value, if it never ran.
  int Pid = 0;
  int Signal = 0; ///< The one that killed it, if any.
  int Status = 0; ///< As a shell gives it: 128 + the signal, 126 or 127 too.
};

struct ChildHooks {
  /// Runs in the new process, before the program does.
  std::function<void()> Prepare;
  /// Runs before each sleep, which a SIGCHLD ends. Signals are held meanwhile.
  std::function<void()> BeforeSleep;
  /// With this, the descendants are waited for too. It runs if there are any.
  std::function<void()> OnOrphans;
};

/// Waits for the program, and passes on the signals that are sent to us.
ChildOutcome runChild(const std::vector<std::string> &Command,
                      const ChildHooks &Hooks);

} // namespace mprof

#endif // MEMPROF_TOOL_PROCESS_CHILD_H
