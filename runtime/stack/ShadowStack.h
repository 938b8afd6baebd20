//===- ShadowStack.h - The memory behind __mprof_top ------------*- C++ -*-===//
//
// A stack is a chain of chunks. Chunks are never unmapped, so a stale pointer
// into one, left by a jump that no one reported, does no harm.
//
// A slot holds the address of an abi::Site, or 0, or the id of the calling
// context up to and including that slot. The runtime writes the ids; the
// program's next store into the slot removes them.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_STACK_SHADOWSTACK_H
#define MEMPROF_RUNTIME_STACK_SHADOWSTACK_H

#include "support/Support.h"

#include "memprof/abi.h"

namespace mprof::rt {

using abi::Slot;

/// A context's number, scrambled so that it serves as its own hash, and odd so
/// that a slot can hold it in place of a site.
using ContextId = uint32_t;

constexpr ContextId idOfContext(uint32_t Number) {
  return Number * 0x9e3779b1U << 1 | 1;
}
constexpr uint32_t numberOfContext(ContextId Id) {
  return (Id >> 1) * 0x0e8b2f51U & INT32_MAX;
}
static_assert(numberOfContext(idOfContext(123456)) == 123456);

inline constexpr ContextId NoContext = idOfContext(0),
                           RootContext = idOfContext(1);

MEMPROF_INLINE constexpr bool isContext(Slot S) { return S & 1; }

/// The innermost slots change at most allocations. The bucket cache takes this
/// many as they are, which is faster than finding their ids one by one.
inline constexpr size_t InnerSlots = 3;

struct alignas(abi::ChunkBytes) Chunk {
  static constexpr size_t SlotCount =
      abi::ChunkBytes / sizeof(Slot) - 5 - InnerSlots;

  Chunk *Next; ///< In the list of all chunks.
  Chunk *Outer, *Inner;
  size_t Depth; ///< The slots in outer chunks.
  /// Ends a search for an id: RootContext in a first chunk, else NoContext.
  Slot Floor[InnerSlots + 1];
  Slot Slots[SlotCount];

  void layFloor() {
    for (Slot &S : Floor)
      S = Outer ? NoContext : RootContext;
  }
  Slot *end() { return Slots + SlotCount; }
};
static_assert(sizeof(Chunk) == abi::ChunkBytes);

MEMPROF_INLINE bool hasShadowStack(const Slot *Top) {
  return reinterpret_cast<uintptr_t>(Top) > abi::NewFiberTop;
}

/// The chunk that holds the word below `Top`.
inline Chunk *chunkBelow(const Slot *Top) {
  return reinterpret_cast<Chunk *>((reinterpret_cast<uintptr_t>(Top) - 1) &
                                   ~(abi::ChunkBytes - 1));
}

/// Returns null when memory has run out. Async-signal-safe.
Chunk *newShadowStack();

/// The chunk that follows a full one, or null when memory has run out.
Chunk *innerChunk(Chunk &Full);

inline size_t shadowStackDepth() {
  const Slot *Top = __mprof_top;
  if (!hasShadowStack(Top))
    return 0;
  const Chunk *In = chunkBelow(Top);
  return In->Depth + (Top - In->Slots);
}

/// Drops the frames beyond `Depth`.
void cutShadowStack(size_t Depth);

/// Zeroes the slots that point into a module that is going away.
void forgetSlotsIn(uintptr_t Start, uintptr_t End);

/// The second argument of the entry points in abi.h. A call that was not
/// rewritten has no site.
class SiteArgument {
public:
  SiteArgument() = default;
  explicit SiteArgument(const abi::Site *Site)
      : Bits(reinterpret_cast<uintptr_t>(Site)) {}

  /// For a call of the runtime's `operator new` that was not rewritten.
  static SiteArgument ofNewHook() {
    SiteArgument Site;
    Site.Bits = NewHookBit;
    return Site;
  }

  Slot bits() const { return Bits; }
  Slot site() const { return Bits & ~(abi::CallerHoldsSlot | NewHookBit); }
  bool callerHoldsSlot() const { return Bits & abi::CallerHoldsSlot; }
  bool isNewHook() const { return Bits & NewHookBit; }

private:
  static constexpr uintptr_t NewHookBit = 2;

  uintptr_t Bits = 0;
};

/// Puts a rewritten call's site on the shadow stack, as an ordinary call would.
class SiteOnStack {
public:
  explicit SiteOnStack(SiteArgument Site);
  ~SiteOnStack();
  SiteOnStack(const SiteOnStack &) = delete;
  SiteOnStack &operator=(const SiteOnStack &) = delete;

private:
  Slot *Taken = nullptr;
};

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_STACK_SHADOWSTACK_H
