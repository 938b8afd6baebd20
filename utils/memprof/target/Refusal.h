//===- Refusal.h - Why a process cannot be traced ---------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_TARGET_REFUSAL_H
#define MEMPROF_TOOL_TARGET_REFUSAL_H

#include "text/Failure.h"

#include <cstdint>

namespace mprof {

/// `process 12`.
std::string nameProcess(uint32_t Pid);

/// Names the cause and a cure.
class Refusal : public Failure {
public:
  /// The kernel gave `Errno` for `Thread`, which is one of `Pid`'s.
  Refusal(uint32_t Pid, uint32_t Thread, int Errno);
};

/// The thread that traces this one, or 0.
uint32_t tracerOf(uint32_t Thread);
/// True for a zombie too.
bool hasEnded(uint32_t Thread);

/// Throws a Failure unless `Pid` is a process that has not ended.
void requireProcess(uint32_t Pid);

} // namespace mprof

#endif // MEMPROF_TOOL_TARGET_REFUSAL_H
