//===- Typing.h - What a context says about a block -------------*- C++ -*-===//

#ifndef MEMPROF_RUNTIME_TYPES_TYPING_H
#define MEMPROF_RUNTIME_TYPES_TYPING_H

#include "types/TypeResolution.h"
#include "types/TypedSize.h"

namespace mprof::rt {

struct Typing {
  /// Those of the innermost call.
  TypedSizes Arguments = {};
  /// The size of a block that the callee makes with no further frame.
  TypedSize Block = {};
  /// What the pointer that receives the block points to.
  const Type *Cast = nullptr;
  /// What the innermost callee is declared to return: see abi::Fit::Result.
  const Type *Result = nullptr;
  /// The type of a MEMPROF_TYPED around this call or one further out.
  const Type *Named = nullptr;
  abi::Signature Callee = 0;
  abi::Fit CastFit = abi::Fit::Array;
  /// Every frame since the MEMPROF_TYPED passes the block on, so it is the
  /// macro's value and not a side allocation.
  bool YieldsNamed = false;
  /// Frames that left no trace follow the innermost call.
  bool EndsUnseen = false;
  /// Those of the innermost call's hint that say what its callee is like.
  uint8_t Flags = 0, MoreFlags = 0;

  uint64_t hash() const {
    uint64_t Hash = hashOf(Block.hash(), Cast, Result, Named, Callee);
    for (const TypedSize &Argument : Arguments)
      Hash = hashOf(Hash, Argument.hash());
    return Hash;
  }
  bool operator==(const Typing &) const = default;
};

/// The type of `Size` bytes that were asked for as `Asked`: by its `sizeof`, or
/// else by the pointer that receives them.
BlockType typeOfRequest(const Typing &Context, const TypedSize &Asked,
                        uint64_t Size);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_TYPES_TYPING_H
