//===- Tracer.h - Holds all threads of a process still ----------*- C++ -*-===//
//
// Tracees belong to one thread, and the kernel frees them when it ends: even
// those that never stopped, which no request can detach. Hence a thread.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_TARGET_TRACER_H
#define MEMPROF_TOOL_TARGET_TRACER_H

#include "target/Target.h"

#include <future>
#include <thread>

namespace mprof {

class Tracer {
public:
  /// Throws a Refusal or another Failure, and then holds no thread.
  explicit Tracer(uint32_t Pid);
  Tracer(const Tracer &) = delete;
  Tracer &operator=(const Tracer &) = delete;
  ~Tracer();

  /// At least one. The main thread is the first, unless it has ended.
  const std::vector<StoppedThread> &threads() const { return Threads; }

private:
  std::vector<StoppedThread> Threads;
  std::promise<void> Release;
  std::thread Holder;
};

} // namespace mprof

#endif // MEMPROF_TOOL_TARGET_TRACER_H
