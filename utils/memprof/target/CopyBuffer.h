//===- CopyBuffer.h - Room for a copy of a process --------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_TARGET_COPYBUFFER_H
#define MEMPROF_TOOL_TARGET_COPYBUFFER_H

#include <cstdint>
#include <string>

namespace mprof {

/// What this process can take before the machine or its cgroup runs short.
/// `Root` is where /proc and /sys are.
uint64_t availableMemory(const std::string &Root = "");

/// Zeros, in memory or else in a temporary file that has no name.
class CopyBuffer {
public:
  /// Leaves half of `AvailableBytes` for the scan's own tables. Throws a
  /// Failure if there is no room.
  CopyBuffer(uint64_t Bytes, uint64_t AvailableBytes);
  CopyBuffer(const CopyBuffer &) = delete;
  CopyBuffer &operator=(const CopyBuffer &) = delete;
  ~CopyBuffer();

  char *data() const { return Start; }
  /// Faults a part in at once, which is faster than page by page.
  void prepare(uint64_t Offset, uint64_t Count) const;

private:
  char *Start = nullptr;
  uint64_t Bytes;
};

} // namespace mprof

#endif // MEMPROF_TOOL_TARGET_COPYBUFFER_H
