//===- LiveFrames.h - Where a thread's live stack ends ----------*- C++ -*-===//
//
// A frame's unused slots keep what earlier calls left there, such as a pointer
// to a block that is lost since. So a thread that waits for a scan says which
// part of its stack is the program's.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_SYSTEM_LIVEFRAMES_H
#define MEMPROF_RUNTIME_SYSTEM_LIVEFRAMES_H

#include "support/Support.h"

#include "memprof/scan_desk.h"

namespace mprof::rt {

/// Makes the enclosing function save its caller's registers, and notes where
/// its frame ends. That function should have no other variable, and do nothing
/// but pass this on.
class LiveFrames {
public:
  MEMPROF_INLINE LiveFrames() : End(callersStackPointer()) {
    __builtin_unwind_init();
  }
  LiveFrames(const LiveFrames &) = delete;
  LiveFrames &operator=(const LiveFrames &) = delete;

  desk::DeadStack dead() const { return {{{0, End}}}; }

  /// For a handler of `exit`, whose frames lie where `main` had its own.
  /// `Handler` is the enclosing function's `__builtin_frame_address(0)`.
  desk::DeadStack deadInExit(const void *Handler) const;

private:
  static uintptr_t callersStackPointer();

  /// It also fills the one word that would pad the frame.
  const uintptr_t End;
};

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SYSTEM_LIVEFRAMES_H
