//===- LiveFrames.cpp - Where a thread's live stack ends ------------------===//
//
// glibc's `exit` only calls a function that runs the handlers. Of their two
// frames, just the saved registers are the program's. Where the frames are not
// as expected, all of them count as live.
//
//===----------------------------------------------------------------------===//

#include "system/LiveFrames.h"

#include <stdlib.h>

namespace mprof::rt {
namespace {

using Word = uintptr_t;

/// The caller's frame pointer, and the return address.
constexpr size_t FrameRecordWords = 2;

Word addressOfWord(const Word *At) { return reinterpret_cast<Word>(At); }

[[maybe_unused]] bool returnsIntoExit(Word Address) {
  constexpr Word ExitBytes = 40;
  return Address - reinterpret_cast<Word>(&exit) - 1 < ExitBytes;
}

} // namespace

[[gnu::noinline]] uintptr_t LiveFrames::callersStackPointer() {
  const auto *Record = static_cast<const Word *>(__builtin_frame_address(0));
  return addressOfWord(Record + FrameRecordWords);
}

desk::DeadStack LiveFrames::deadInExit(const void *Handler) const {
  desk::DeadStack Dead = dead();
  [[maybe_unused]] const auto *Record = static_cast<const Word *>(Handler);
#if defined(__x86_64__)
  // Upwards: variables, saved registers, the return into `exit`, its padding.
  constexpr size_t SavedWords = 6, MaxWords = 24;
  const Word *Frame = Record + FrameRecordWords;
  for (const Word *At = Frame + SavedWords; At < Frame + MaxWords; ++At) {
    if (!returnsIntoExit(*At))
      continue;
    Dead.Ranges[1] = {addressOfWord(Frame), addressOfWord(At - SavedWords)};
    // With frame pointers, that word is a saved register.
    if (At[-1] != addressOfWord(At + 1))
      Dead.Ranges[2] = {addressOfWord(At + 1), addressOfWord(At + 2)};
    break;
  }
#elif defined(__aarch64__)
  // Upwards: a frame record, saved registers, variables, the record of `exit`.
  constexpr size_t SavedWords = 10, MaxBytes = 256;
  const auto *Frame = reinterpret_cast<const Word *>(Record[0]);
  if (Record[0] - addressOfWord(Record) < MaxBytes &&
      returnsIntoExit(Frame[1]) && Frame[0] - Record[0] < MaxBytes)
    Dead.Ranges[1] = {addressOfWord(Frame + FrameRecordWords + SavedWords),
                      Frame[0]};
#endif
  return Dead;
}

} // namespace mprof::rt
