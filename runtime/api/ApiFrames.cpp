//===- ApiFrames.cpp - Stacks as the program is shown them ----------------===//

#include "api/ApiFrames.h"

#include "support/Signals.h"

#include <stdlib.h>

namespace mprof::rt {

[[gnu::weak, gnu::visibility("default")]] char *
demangle(const char *, char *, size_t *, int *) __asm__("__cxa_demangle");

namespace {

const char *readableNameOf(const Function &F) {
  if (F.Demangled)
    return F.Demangled;
  const Name *Readable = nullptr;
  if (demangle && F.Name->Text.starts_with("_Z")) {
    // It allocates, and a jump out of that would leave the allocator's lock
    // held.
    const SignalsHeld Held(SignalsThatMayJump);
    char *Text = demangle(F.Name->Text.data(), nullptr, nullptr, nullptr);
    Readable = internName(Text);
    free(Text);
  }
  return F.Demangled = (Readable ? Readable : F.Name)->Text.data();
}

} // namespace

const memprof_frame *framesOf(const Stack *Innermost) {
  forEachNewFrame(
      Innermost, [](const Stack &S) { return S.ForApi; },
      [](const Stack &S) {
        const Function &In = *S.At->In;
        S.ForApi = makeForever(memprof_frame{
            readableNameOf(In), In.File ? In.File->Text.data() : "", S.At->Line,
            S.Caller ? S.Caller->ForApi : nullptr});
      });
  return Innermost ? Innermost->ForApi : nullptr;
}

} // namespace mprof::rt
