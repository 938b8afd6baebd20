//===- Arenas.cpp - Blocks that the program's own allocators note ---------===//

#include "api/ApiCall.h"
#include "recorder/NotedBlocks.h"
#include "recorder/Recorder.h"
#include "support/Warnings.h"
#include "tables/HandleTable.h"

namespace mprof::rt {
namespace {

struct OpenArena {
  Arena *Named;
  NotedBlocks Live;
};

HandleTable<OpenArena, memprof_arena> Arenas;

/// Runs `Act` if the arena exists and the thread can count.
template <class Action>
[[gnu::noinline]] void withArena(memprof_arena *Handle, const char *Caller,
                                 Action Act) {
  if (isBusy())
    return;
  const BusyScope Running;
  ThreadState *T = countingThread();
  OpenArena *Found = Arenas.find(Handle);
  if (!Found)
    warn(Caller, " was given an arena that is null, unknown or destroyed");
  else if (T && openArena(*Found->Named))
    Act(*Found, *T);
}

} // namespace

} // namespace mprof::rt

using namespace mprof::rt;

memprof_arena *memprof_arena_create(const char *Kind, const char *Name) {
  const ProfileCall Call;
  if (!Call)
    return nullptr;
  if (!Kind || !Name)
    warn("memprof_arena_create was given a null kind or name");
  if (Name && Name == mprof::typed_report::HeapName) {
    warn("an arena cannot be named \"heap\"; it is named \"heap (arena)\"");
    Name = "heap (arena)";
  }
  Arena *Named = internArena(Kind ? Kind : "(null)", Name ? Name : "(null)");
  memprof_arena *Handle = Named ? Arenas.open() : nullptr;
  if (!Handle) {
    warnOfNoMemory();
    return nullptr;
  }
  openArena(*Named);
  Arenas.find(Handle)->Named = Named;
  Arenas.find(Handle)->Live.belongTo(Named);
  return Handle;
}

void memprof_arena_note_alloc(memprof_arena *Handle, void *Block, size_t Size) {
  if (!Block || skipsSample(Size))
    return;
  if (OpenArena *In = Arenas.find(Handle);
      In && In->Live.addQuickly(Block, Size))
    return;
  withArena(Handle, __func__, [=](OpenArena &In, ThreadState &T) {
    if (In.Live.add(T, Block, Size) == NotedBlocks::Added::OverLiveBlock)
      warn("memprof_arena_note_alloc was given a block that is still live in ",
           In.Named->Name->Text, "; the earlier one counts as freed");
  });
}

void memprof_arena_note_free(memprof_arena *Handle, void *Block) {
  if (!Block)
    return;
  if (OpenArena *In = Arenas.find(Handle); In && In->Live.removeQuickly(Block))
    return;
  withArena(Handle, __func__, [=](OpenArena &In, ThreadState &T) {
    // A forked child may free what its parent noted.
    if (!In.Live.remove(T, Block) && hasMissedNoBlock() &&
        profileGeneration() == 1)
      warn("memprof_arena_note_free was given a block that is not live in ",
           In.Named->Name->Text);
  });
}

void memprof_arena_reset(memprof_arena *Handle) {
  withArena(Handle, __func__,
            [](OpenArena &In, ThreadState &T) { In.Live.removeAll(T); });
}

void memprof_arena_destroy(memprof_arena *Handle) {
  if (!Handle)
    return;
  withArena(Handle, __func__, [Handle](OpenArena &In, ThreadState &T) {
    In.Live.clear(T);
    const RuntimeLock Locked;
    Arenas.close(Handle);
  });
}
