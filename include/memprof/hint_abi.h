//===- hint_abi.h - What the source says about a call's block ---*- C++ -*-===//
//
// A hint describes one call: what is known of its integer arguments, how they
// follow from the parameters of the calling function, and what becomes of the
// block it yields. The runtime chains the hints of a stack to type a block:
//
//   Node *N = xmalloc(sizeof *N);   argument 0 is one Node
//   return malloc(Size + 8) + 8;    argument 0 is parameter 0, plus 8
//
// Not for users. A change here needs a new abi::Version.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_HINT_ABI_H
#define MEMPROF_HINT_ABI_H

#include "memprof/abi.h"
#include "memprof/type_layout.h"

namespace mprof::abi {

using Field = BasicField<Relative<char>>;
static_assert(sizeof(Field) == 32);

/// A BasicType. `FieldCount` Fields follow.
struct Type {
  Relative<char> Name;
  Relative<char> DisplayName;
  Relative<Type> Holds;
  uint32_t Alignment;
  uint64_t Size;
  uint32_t Flags;
  uint32_t FieldCount;

  const Field *fields() const {
    return reinterpret_cast<const Field *>(this + 1);
  }
};

/// Later arguments are not followed. A set of them is a byte, one bit each.
inline constexpr unsigned MaxArguments = 8;

/// What an integer stands for.
enum class Shape : uint8_t {
  Number,   ///< Nothing is known.
  Constant, ///< It equals `Bytes`.
  Array,    ///< Whole objects, which take `Bytes` unless that is zero.
  Header,   ///< One object and what trails it: at least `Bytes`.
};

/// Who decides when an argument and the parameters in it both name a type.
enum class Precedence : uint8_t { Own, Caller, Neither };

enum ArgumentFlags : uint8_t {
  AddsUnknown = 1, ///< Something unknown is added to the parameters.
  MayBeChunk = 2,  ///< It may be a pool's chunk size instead.
};

struct Argument {
  // What the calling function shows by itself.
  Relative<Type> Of;
  uint32_t Bytes;
  uint32_t Overhead; ///< Bytes that belong to no object, such as a cookie.

  // Scale * the product of Factors + the sum of Addends + Added.
  uint16_t Added;
  uint8_t Scale; ///< Zero: unknown.
  uint8_t Factors;
  uint8_t Addends;

  uint8_t Index;
  uint16_t Slack; ///< How much rounding may add, in either view.
  Shape Form;
  Precedence Winner;
  uint8_t Flags;
  uint8_t Reserved;
};
static_assert(sizeof(Argument) == 24);

/// Which sizes bear out the type of the pointer that receives a block.
enum class Fit : uint8_t {
  Array,  ///< Any multiple of the type's.
  Header, ///< The type's or more, as one object.
  Exact,  ///< The type's alone.
};

enum HintFlags : uint8_t {
  /// The calling function hands the block to its own caller.
  PassesOn = 1,
  /// The callee returns `void *`, so a block of just the asked size is its.
  ReturnsRawMemory = 2,
  /// The callee also has the signature of one of C's allocators.
  ResemblesAllocator = 4,
  /// `Cast` comes from MEMPROF_TYPED.
  NamedByUser = 8,
  /// The caller is a thunk, and forwards everything.
  Transparent = 16,
  /// The caller is a global `operator new`, which any library may reach.
  InOperatorNew = 32,
  /// The hint is only for blocks from `operator new`: an exception is not one.
  OnlyThroughNew = 64,
};

/// Which parameters are integers in the low byte, and one more than their
/// number in the high one. Zero matches nothing.
using Signature = uint16_t;

/// `ArgumentCount` Arguments follow.
struct Hint {
  Relative<Type> Cast;
  Signature Callee;
  Signature Caller;
  /// For a known allocator, the arguments whose product is the block's size.
  uint8_t SizeFactors;
  Fit CastFit;
  uint8_t Flags;
  uint8_t ArgumentCount;

  const Argument *arguments() const {
    return reinterpret_cast<const Argument *>(this + 1);
  }
};
static_assert(sizeof(Hint) == 12);

} // namespace mprof::abi

#endif // MEMPROF_HINT_ABI_H
