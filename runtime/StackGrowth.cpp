//===- StackGrowth.cpp - Where a prologue's next slot comes from ----------===//
//
// This may run in a signal handler, in a resolver, or before start-up.
//
//===----------------------------------------------------------------------===//

#include "Fibers.h"
#include "ShadowStack.h"
#include "Threads.h"
#include "Warnings.h"

using namespace mprof;
using namespace mprof::rt;

namespace {

/// With no memory left, all go round in this one. Their stacks are then wrong,
/// but their programs run.
Slot *slotsOfLastResort() {
  static char Space[2 * sizeof(Chunk)];
  auto *Shared = reinterpret_cast<Chunk *>(
      roundUp(reinterpret_cast<uintptr_t>(Space), sizeof(Chunk)));
  Shared->Floor = RootContext;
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
