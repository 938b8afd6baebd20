//===- TypeResolution.h - From a stack's hints to a type --------*- C++ -*-===//
//
// A Typing sums up what the frames of a calling context say about a block that
// is made inside it. It is built from the outermost frame inwards, once per
// context, and before recursion is folded. Typings are interned, and are part
// of a context's identity: there must be few of them, however deep the stack.
// Null says nothing, and is also the answer when memory has run out.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_TYPES_TYPERESOLUTION_H
#define MEMPROF_RUNTIME_TYPES_TYPERESOLUTION_H

#include "types/Types.h"

#include "memprof/abi.h"

namespace mprof::rt {

struct Typing;

/// Steps into one source-level call, inlined or not. `Hint` may be null; it
/// lives in the program and may be unloaded later. Needs the runtime lock.
const Typing *enterCall(const Typing *Outer, const abi::Hint *Hint);

/// Steps over frames that left no trace between two that did: code that was
/// not rebuilt, or that ended in a tail call. Needs the runtime lock.
const Typing *enterUnseenFrames(const Typing *Outer);

/// How the innermost call that was entered led to the block.
enum class Origin : uint8_t {
  /// It is a rewritten call of `malloc`, `calloc`, `realloc` or `new`.
  RewrittenCall,
  /// It is any other call: of another allocator, through a pointer, or of code
  /// that was not rebuilt and may make any number of blocks.
  OtherCall,
  /// The same, and the block is known to come from `operator new`.
  OtherCallWithNew,
  /// The same, and the block is known not to come from `operator new`.
  OtherCallWithoutNew,
  /// It tells of a block: `memprof_arena_note_alloc`, or a named pool's note.
  ArenaNote,
};

inline bool isOtherCall(Origin From) {
  return From != Origin::RewrittenCall && From != Origin::ArenaNote;
}

struct BlockType {
  const rt::Type *Type = nullptr;
  /// An array has exactly (size - Overhead) / Type->Size elements.
  uint32_t Overhead = 0;
  bool IsArray = false;
  /// A block that is larger by a multiple of this gets the same answer. Zero
  /// promises nothing.
  uint64_t Step = 0;
  /// It has no type yet, but may get one when the innermost call returns.
  bool AwaitsResult = false;
};

/// The type of the innermost call's own MEMPROF_TYPED, if it has one.
const Type *typeNamedByUser(const Typing *Context);

/// Takes no lock, and runs for many allocations.
BlockType typeOfBlock(const Typing *Context, Origin From, uint64_t Size);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_TYPES_TYPERESOLUTION_H
