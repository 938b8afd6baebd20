//===- ShadowStack.h - The memory behind __mprof_top ------------*- C++ -*-===//
//
// A stack is a chain of chunks. Chunks are never unmapped, so a stale pointer
// into one, left by a jump that no one reported, does no harm.
//
// A slot holds the address of an abi::Site, or 0, or the tagged id of the
// calling context up to and including that slot. The runtime writes the tags;
// the program's next store into the slot removes them.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_SHADOWSTACK_H
#define MEMPROF_RUNTIME_SHADOWSTACK_H

#include "Support.h"

#include "memprof/abi.h"

namespace mprof::rt {

using abi::Slot;

using ContextId = uint32_t;
inline constexpr ContextId NoContext = 0, RootContext = 1;

MEMPROF_INLINE constexpr Slot tagOf(ContextId Id) { return Slot{Id} << 1 | 1; }
MEMPROF_INLINE constexpr bool isTag(Slot S) { return S & 1; }
MEMPROF_INLINE constexpr ContextId contextIn(Slot Tag) { return Tag >> 1; }

struct alignas(abi::ChunkBytes) Chunk {
  static constexpr size_t SlotCount = abi::ChunkBytes / sizeof(Slot) - 5;

  Chunk *Next; ///< In the list of all chunks.
  Chunk *Outer, *Inner;
  size_t Depth; ///< The slots in outer chunks.
  /// Ends a search for a tag: RootContext in a first chunk, else NoContext.
  Slot Floor;
  Slot Slots[SlotCount];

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

size_t shadowStackDepth();

/// Drops the frames beyond `Depth`.
void cutShadowStack(size_t Depth);

/// Zeroes the slots that point into a module that is going away.
void forgetSlotsIn(uintptr_t Start, uintptr_t End);

/// The second argument of the entry points in abi.h, or 0 for a call that was
/// not rewritten.
class SiteArgument {
public:
  SiteArgument() = default;
  explicit SiteArgument(const abi::Site *Site)
      : Bits(reinterpret_cast<uintptr_t>(Site)) {}

  Slot bits() const { return Bits; }
  Slot site() const { return Bits & ~abi::CallerHoldsSlot; }
  bool callerHoldsSlot() const { return Bits & abi::CallerHoldsSlot; }

private:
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

#endif // MEMPROF_RUNTIME_SHADOWSTACK_H
