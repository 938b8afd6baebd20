//===- Heap.cpp - Allocating and freeing, with counts ---------------------===//

#include "Heap.h"

#include "Recorder.h"

namespace mprof::rt {
namespace {

/// The entry goes first: once freed, the address may be another thread's.
[[gnu::noinline]] void freeSlowly(void *Block) {
  countTakenFree(Block, takeBlock(Block));
  Next.Free(Block);
}

} // namespace

void *countedMalloc(size_t Size, SiteArgument Site, OnFailure Failed) {
  void *Block = Next.Malloc(Size);
  if (!Block) [[unlikely]]
    return Failed ? Failed(Size, Site) : nullptr;
  return recordAllocation(Block, Size, Site);
}

void *uncountedMalloc(size_t Size, SiteArgument Site, OnFailure Failed) {
  void *Block = Next.Malloc(Size);
  return Block ? Block : Failed(Size, Site);
}

void countedFree(void *Block) {
  if (!Block || recordFreeQuickly(Block)) [[likely]]
    Next.Free(Block);
  else
    freeSlowly(Block);
}

void *counted(void *Block, size_t Size, SiteArgument Site) {
  if (!Block || skipsSample(Size))
    return Block;
  return recordAllocation(Block, Size, Site);
}

void *heapCalloc(size_t Count, size_t Size, SiteArgument Site) {
  return counted(callNext(Next.Calloc, Count, Size), Count * Size, Site);
}

void *heapRealloc(void *Block, size_t Size, SiteArgument Site) {
  if (!Block || !mayBeRecorded(Block))
    return counted(callNext(Next.Realloc, Block, Size), Size, Site);
  const TakenBlock Old = takeBlock(Block);
  void *Resized = callNext(Next.Realloc, Block, Size);
  if (!Resized && Size != 0)
    putBlockBack(Block, Old);
  else
    countTakenFree(Block, Old);
  return counted(Resized, Size, Site);
}

} // namespace mprof::rt
