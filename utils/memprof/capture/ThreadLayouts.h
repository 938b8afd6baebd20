//===- ThreadLayouts.h - Where each thread's memory is ----------*- C++ -*-===//
//
// A thread that glibc started, on x86-64:
//
//   | guard | dead | frames | static TLS | descriptor |
//                  ^ stack pointer       ^ thread pointer
//
// On AArch64 the descriptor lies below the thread pointer, and the TLS above
// it.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_CAPTURE_THREADLAYOUTS_H
#define MEMPROF_TOOL_CAPTURE_THREADLAYOUTS_H

#include "capture/ModuleLayouts.h"

#include "memprof/scan_anchor.h"

namespace mprof {

struct ThreadLayout {
  /// All that it was given. For a thread that libc started, the descriptor and
  /// the static TLS are at the top.
  AddressRange Stack;
  /// The part of that with frames in use. Empty if the thread has ended.
  AddressRange Frames;
  AddressRange Descriptor;
  std::vector<RootRange> Locals;
  /// These two are empty or zero unless it runs.
  std::vector<uint64_t> Registers;
  uint64_t StackPointer = 0;
  uint64_t ResizedBlock = 0; ///< See runtime/recorder/Recorder.h.
};

/// Those that run, and then those whose stacks libc still has. What is not
/// recognised is left out, and so stays a root like any unknown memory.
std::vector<ThreadLayout> findThreads(const Target &From,
                                      const anchor::Anchor &Anchor,
                                      std::span<const ModuleLayout> Modules);

} // namespace mprof

#endif // MEMPROF_TOOL_CAPTURE_THREADLAYOUTS_H
