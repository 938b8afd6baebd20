//===- abi.h - What instrumented code and the runtime share -----*- C++ -*-===//
//
// The constant descriptors that the pass emits, the shadow stack protocol, and
// the runtime functions that instrumented code calls. Not for users.
//
// A function that makes calls runs this around them:
//
//   Slot = __mprof_top;
//   if (Slot % ChunkBytes == 0) Slot = __mprof_next_chunk(Slot);
//   __mprof_top = Slot + 1;
//   *Slot = &Site1; call1();
//   *Slot = &Site2; call2();
//   __mprof_top = Slot;
//
// The last line may leave the top at the start of the next chunk, where it was
// found at the end of a full one. runtime/stack/ShadowStack.h draws that.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_ABI_H
#define MEMPROF_ABI_H

#include <stddef.h>
#include <stdint.h>

namespace mprof::abi {

/// Raise this when a descriptor changes. The runtime checks it as each module
/// loads, so the symbols below must keep their names and meanings.
inline constexpr uint32_t Version = 1;

/// A pointer stored as a distance from itself, so that it needs no relocation
/// at load time. Zero is null.
template <class T> struct Relative {
  int32_t Offset;

  const T *get() const {
    const char *Self = reinterpret_cast<const char *>(this);
    return Offset ? reinterpret_cast<const T *>(Self + Offset) : nullptr;
  }
};

/// What the source says about the block that a call yields; see hint_abi.h.
struct Hint;

struct Function {
  Relative<char> Name; ///< Mangled.
  Relative<char> File;
};

/// One source-level call.
struct Frame {
  Relative<Function> In;
  uint32_t Line;          ///< May carry the flags below.
  Relative<Frame> Caller; ///< The call that `In` was inlined at, if it was.
  Relative<abi::Hint> Hint;
};

/// Marks a frame that stacks leave out, such as a thunk or an `operator new`.
inline constexpr uint32_t HiddenFrame = 1U << 31;

/// Marks a tail call that names a type or changes a size. It keeps its frame,
/// unless the stack is deep and `__mprof_in_tail_loop` says that such frames
/// are piling up.
inline constexpr uint32_t TypedTailCall = 1U << 30;

inline constexpr uint32_t LineBits = TypedTailCall - 1;

/// One call instruction.
struct Site {
  Frame Innermost;
  /// The mangled name of a direct callee whose code may not have been rebuilt.
  Relative<char> Callee;
};

using Slot = uintptr_t;

/// Added to the Site that an allocator is given, when the top slot is the
/// calling function's own and so is no frame of the block.
inline constexpr uintptr_t CallerHoldsSlot = 1;

/// How many of a call's integer arguments `__mprof_returned` is given.
inline constexpr unsigned CheckedIntegers = 4;

/// Shadow stacks are chains of chunks of this size and alignment.
inline constexpr uintptr_t ChunkBytes = 4096;

/// The top of a fiber that has no shadow stack yet. A new thread's is null.
inline constexpr uintptr_t NewFiberTop = ChunkBytes;

/// The bits that are clear in the address of a stack's first 128 words and in
/// no other slot: only a stack's first chunk lies at an even chunk number.
inline constexpr uintptr_t DeepSlotBits = 2 * ChunkBytes - 128 * sizeof(Slot);

} // namespace mprof::abi

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

/// The next free slot of the running thread or fiber.
[[gnu::tls_model(
    "initial-exec")]] extern __thread mprof::abi::Slot *__mprof_top;

/// The slot of a call during which code that was not rebuilt has made blocks
/// that its result may give a type.
[[gnu::tls_model(
    "initial-exec")]] extern __thread mprof::abi::Slot *__mprof_awaited;

/// That call has returned `Result`, or null if it returns no pointer. The rest
/// are its first integer arguments, or zero. Its slot is still held.
void __mprof_returned(const void *Result, uint64_t First, uint64_t Second,
                      uint64_t Third, uint64_t Fourth);

/// Returns the slot that follows a full chunk, or the first of a new stack.
mprof::abi::Slot *__mprof_next_chunk(mprof::abi::Slot *Top);

/// Whether the last few frames below the top one are all TypedTailCalls.
bool __mprof_in_tail_loop();

/// The calling function holds no slot, and is about to jump to another with
/// other integers than it was given.
void __mprof_sizes_change();

/// A `setjmp` has returned a second time, perhaps from a signal handler that
/// interrupted the runtime.
void __mprof_jumped_back();

/// The first constructor and last destructor of each executable and library
/// call these, with any address inside it.
void __mprof_module_loaded(uint32_t Version, const void *Address);
void __mprof_module_unloading(const void *Address);

/// A fiber is about to be made on the stack of a `ucontext_t`, or on the one
/// that ends at `End`.
void __mprof_new_ucontext(const void *Context);
void __mprof_new_fiber_stack(const void *End, size_t Bytes);

/// A program's own `operator new` is about to return `Block`; its own `operator
/// delete` was given `Block`.
void __mprof_replaced_new(void *Block, size_t Size);
void __mprof_replaced_delete(void *Block);

/// Direct calls of the common allocators become these. `Callee` is what the
/// linker made of the original call, so a replaced or wrapped allocator runs.
void *__mprof_malloc(size_t Size, const mprof::abi::Site *Site,
                     void *(*Callee)(size_t));
void *__mprof_calloc(size_t Count, size_t Size, const mprof::abi::Site *Site,
                     void *(*Callee)(size_t, size_t));
void *__mprof_realloc(void *Block, size_t Size, const mprof::abi::Site *Site,
                      void *(*Callee)(void *, size_t));
void *__mprof_new(size_t Size, const mprof::abi::Site *Site,
                  void *(*Callee)(size_t));
void *__mprof_new_array(size_t Size, const mprof::abi::Site *Site,
                        void *(*Callee)(size_t));
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

#endif // MEMPROF_ABI_H
