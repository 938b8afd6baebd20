//===- ReplacedNew.cpp - An operator new with memory of its own -----------===//
//
// A rebuilt operator tells of each block, also where its caller has no binding
// to go through. Blocks that lie in the executable's static data cannot have
// come from `malloc`, so they count here. Any other block may be counted
// already, by itself or as part of a chunk, and is left alone.
//
//===----------------------------------------------------------------------===//

#include "recorder/ForeignBlocks.h"
#include "recorder/NotedBlocks.h"
#include "recorder/Recorder.h"
#include "support/Warnings.h"
#include "system/NextSymbol.h"

#include <sys/auxv.h>

using namespace mprof::rt;

namespace {

LoadedObject Executable;
NotedBlocks Live;
bool HasSeenBlock;

[[gnu::constructor]] void findExecutable() {
  Executable = objectHolding(reinterpret_cast<void *>(getauxval(AT_PHDR)));
}

bool isStaticData(const void *Block) {
  const auto Address = reinterpret_cast<uintptr_t>(Block);
  return Address >= Executable.Start && Address < Executable.End;
}

MEMPROF_COLD void checkFirstBlock(const void *Block) {
  storeRelaxed(HasSeenBlock, true);
  const BusyScope Running;
  const ThreadState *T = countingThread();
  if (T && hasMissedNoBlock() && T->LastBlock != foreignKeyOf(Block) &&
      reinterpret_cast<uintptr_t>(Block) -
              reinterpret_cast<uintptr_t>(T->LastBlock) >
          MaxPrefixBytes)
    warnAloud(
        "the program's operator new does not call malloc, so its blocks "
        "are not counted; rebuild the code that calls it with this MemProf");
}

} // namespace

void __mprof_replaced_new(void *Block, size_t Size) {
  if (!Block || isBusy())
    return;
  // A library's constructor may call it before ours has run.
  if (!Executable.End) [[unlikely]]
    findExecutable();
  if (!isStaticData(Block)) [[likely]] {
    // Under a binding, that counts the block if `malloc` has not.
    if (!loadRelaxed(HasSeenBlock) && !(Local.Mode & InAllocator))
      checkFirstBlock(Block);
    return;
  }
  const BusyScope Running;
  if (ThreadState *T = countingThread())
    Live.add(*T, Block, Size);
}

void __mprof_replaced_delete(void *Block) {
  if (!isStaticData(Block) || isBusy()) [[likely]]
    return;
  const BusyScope Running;
  if (ThreadState *T = countingThread())
    Live.remove(*T, Block);
}
