//===- StackCalls.cpp - What instrumented code asks about its stack -------===//
//
// This may run in a signal handler, in a resolver, or before start-up.
//
//===----------------------------------------------------------------------===//

#include "counting/Threads.h"
#include "recorder/Process.h"
#include "stack/Contexts.h"
#include "stack/Fibers.h"
#include "support/Warnings.h"

#include <ucontext.h>

using namespace mprof;
using namespace mprof::rt;

namespace {

constexpr int TailCallsInLoop = 16;

/// With no memory left, all go round in this one. Their stacks are then wrong,
/// but their programs run.
Slot *slotsOfLastResort() {
  static char Space[2 * sizeof(Chunk)];
  auto *Shared = reinterpret_cast<Chunk *>(
      roundUp(reinterpret_cast<uintptr_t>(Space), sizeof(Chunk)));
  Shared->layFloor();
  Shared->Inner = Shared;
  if (!isBusy())
    warnOfNoMemory();
  return Shared->Slots;
}

} // namespace

Slot *__mprof_next_chunk(Slot *Top) {
  const int Errno = errno;
  Chunk *Next = nullptr;
  if (hasShadowStack(Top))
    Next = innerChunk(*chunkBelow(Top));
  else if (Top)
    Next = shadowStackOfFiber(__builtin_frame_address(0));
  else
    Next = shadowStackOfThread();
  errno = Errno;
  return Next ? Next->Slots : slotsOfLastResort();
}

void __mprof_new_ucontext(const void *Context) {
  const stack_t &Stack = static_cast<const ucontext_t *>(Context)->uc_stack;
  releaseFibersIn(reinterpret_cast<uintptr_t>(Stack.ss_sp), Stack.ss_size);
}

void __mprof_new_fiber_stack(const void *End, size_t Bytes) {
  releaseFibersIn(reinterpret_cast<uintptr_t>(End) - Bytes, Bytes);
}

bool __mprof_in_tail_loop() {
  Slot *At = __mprof_top;
  for (int Seen = 0; Seen <= TailCallsInLoop; ++Seen) {
    if (!(At = slotBelow(At)))
      return false;
    const Slot Call = loadRelaxed(*At);
    const bool IsTailCall = holdsTypedTailCall(Call);
    // An earlier round has found the loop already.
    if (IsTailCall && Call & SizesChanged)
      return true;
    // The top slot may be the caller's own, and hold any call.
    if (!IsTailCall && Seen > 0)
      return false;
  }
  return true;
}

void __mprof_sizes_change() {
  if (Slot *OfCaller = slotBelow(__mprof_top))
    storeRelaxed(*OfCaller, loadRelaxed(*OfCaller) | SizesChanged);
}

void __mprof_jumped_back() {
  // A handler's own `setjmp` lies deeper than the runtime that it interrupted.
  if (Local.Mode & (Busy | InAllocator) &&
      depthAt(__mprof_top) <= depthAt(Local.TopWhenBusy))
    abandonRuntime();
}
