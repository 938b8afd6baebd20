//===- allocator_abi.h - How rebuilt code reaches an allocator --*- C++ -*-===//
//
// An allocator that is linked into an executable or a library is called with no
// table between that the runtime could change. So the pass makes one: each
// function of allocators.inc and other_allocators.inc is reached through a word
// of the object file's own, which the module's first constructor shows the
// runtime.
//
//   free(Block);   becomes   (*__mprof_allocator.free)(Block);
//
// Usually the word leads to the runtime's hook already, and stays as it is. Not
// for users.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_ALLOCATOR_ABI_H
#define MEMPROF_ALLOCATOR_ABI_H

#include <stdint.h>

namespace mprof {

/// What a function does that its parameters' roles do not tell.
enum class Manner : uint8_t {
  Usual,
  LikeNew,        ///< It may run the program's new-handler.
  Text,           ///< The block is as long as the string in it.
  FreesOnFailure, ///< `reallocf`.
  KeepsOnFailure, ///< Null is a failure even for a size of 0.
  /// `xallocx(Block, Least, Extra, Flags)` returns how much room the block has.
  ReturnsRoom,
  DestroysHeap, ///< It frees all that `mi_heap_visit_blocks` would show.
  VisitsHeap,   ///< The runtime only calls it.
};

namespace abi {

/// A word that starts as the address of an allocator's function: the one that
/// calls go through, or one in the program's own data.
struct AllocatorUse {
  void **Word;
  void *Function;
  const char *Symbol;
};

/// The section that holds a module's AllocatorUses.
inline constexpr char AllocatorUseSection[] = "mprof_allocator_uses";

/// An executable that imports this has no call that passes the runtime by.
inline constexpr char BindFunction[] = "__mprof_bind_allocators";

} // namespace abi
} // namespace mprof

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" void __mprof_bind_allocators(const mprof::abi::AllocatorUse *First,
                                        const mprof::abi::AllocatorUse *End);
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

#endif // MEMPROF_ALLOCATOR_ABI_H
