//===- Tracer.h - Holds all threads of a process still ----------*- C++ -*-===//
//
// Tracees belong to one thread, and the kernel frees them when it ends: even
// those that never stopped, which no request can detach. Hence a thread.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_TARGET_TRACER_H
#define MEMPROF_TOOL_TARGET_TRACER_H

#include "target/Target.h"

#include <functional>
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

  /// See Transfers.h. Call it once. `FindCode` runs only if there is any.
  void finishCutTransfers(const std::function<uint64_t()> &FindCode);

private:
  void hold(uint32_t Pid, std::promise<void> Stopped);

  std::vector<StoppedThread> Threads;
  std::vector<uint32_t> InTransfers;
  /// What the holder is told next: where they go on, and then to let go.
  std::promise<uint64_t> TransferCode;
  bool HasTransferCode = false;
  std::promise<void> Release;
  std::jthread Holder;
};

} // namespace mprof

#endif // MEMPROF_TOOL_TARGET_TRACER_H
