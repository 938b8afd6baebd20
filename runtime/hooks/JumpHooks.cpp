//===- JumpHooks.cpp - Jumps in code that was not rebuilt -----------------===//
//
// Instrumented code resets the shadow stack after its own setjmp. For other
// code, these do. They are only in the shared runtime: in a static link they
// would hide the C library's functions for good.
//
//===----------------------------------------------------------------------===//

#include "recorder/Process.h"
#include "stack/ShadowStack.h"
#include "support/ThreadLocal.h"
#include "system/NextFunction.h"

#include <setjmp.h>
#include <string.h>

#include <initializer_list>

namespace mprof::rt {
namespace {

/// The depth is kept in the padding after `__mask_was_saved`, so that it stays
/// with a jmp_buf that is copied.
constexpr size_t NoteOffset = offsetof(__jmp_buf_tag, __mask_was_saved) + 4;
static_assert(offsetof(__jmp_buf_tag, __saved_mask) == NoteOffset + 4);

constexpr uint32_t DepthBits = (1U << 24) - 1;
constexpr uint32_t NoteMark = 0x6dU << 24;

void noteDepth(void *Buffer) {
  const size_t Depth = depthAt(__mprof_top);
  const uint32_t Note = Depth <= DepthBits && !isBusy() ? NoteMark | Depth : 0;
  memcpy(static_cast<char *>(Buffer) + NoteOffset, &Note, sizeof Note);
}

void restoreDepth(const void *Buffer) {
  uint32_t Note = 0;
  memcpy(&Note, static_cast<const char *>(Buffer) + NoteOffset, sizeof Note);
  if ((Note & ~DepthBits) != NoteMark)
    return;
  cutShadowStack(Note & DepthBits);
  // A signal handler is leaving the runtime that it interrupted, or a replaced
  // `malloc` is giving up.
  if (Local.Mode & (Busy | InAllocator))
    abandonRuntime();
}

NextFunction<int(void *)> Setjmp("setjmp"), PlainSetjmp("_setjmp");
NextFunction<int(void *, int)> Sigsetjmp("__sigsetjmp");
NextFunction<void(void *, int)> Longjmp("longjmp"), PlainLongjmp("_longjmp"),
    Siglongjmp("siglongjmp"), CheckedLongjmp("__longjmp_chk");

[[gnu::constructor]] void findNextFunctions() {
  Setjmp.get();
  PlainSetjmp.get();
  Sigsetjmp.get();
  for (auto *Jump : {&Longjmp, &PlainLongjmp, &Siglongjmp, &CheckedLongjmp})
    Jump->get();
}

} // namespace

MEMPROF_EXPORT int setjmpHook(void *) __asm__("setjmp");
MEMPROF_EXPORT int plainSetjmpHook(void *) __asm__("_setjmp");
MEMPROF_EXPORT int sigsetjmpHook(void *, int) __asm__("__sigsetjmp");
MEMPROF_EXPORT void longjmpHook(void *, int) __asm__("longjmp");
MEMPROF_EXPORT void plainLongjmpHook(void *, int) __asm__("_longjmp");
MEMPROF_EXPORT void siglongjmpHook(void *, int) __asm__("siglongjmp");
MEMPROF_EXPORT void checkedLongjmpHook(void *, int) __asm__("__longjmp_chk");

int setjmpHook(void *Buffer) {
  noteDepth(Buffer);
  MEMPROF_JUMP Setjmp.get()(Buffer);
}

int plainSetjmpHook(void *Buffer) {
  noteDepth(Buffer);
  MEMPROF_JUMP PlainSetjmp.get()(Buffer);
}

int sigsetjmpHook(void *Buffer, int SaveMask) {
  noteDepth(Buffer);
  MEMPROF_JUMP Sigsetjmp.get()(Buffer, SaveMask);
}

void longjmpHook(void *Buffer, int Value) {
  restoreDepth(Buffer);
  Longjmp.get()(Buffer, Value);
}

void plainLongjmpHook(void *Buffer, int Value) {
  restoreDepth(Buffer);
  PlainLongjmp.get()(Buffer, Value);
}

void siglongjmpHook(void *Buffer, int Value) {
  restoreDepth(Buffer);
  Siglongjmp.get()(Buffer, Value);
}

void checkedLongjmpHook(void *Buffer, int Value) {
  restoreDepth(Buffer);
  CheckedLongjmp.get()(Buffer, Value);
}

} // namespace mprof::rt
