//===- Shape.h - Where a type's pointers are --------------------*- C++ -*-===//
//
//   struct Session : Account { std::vector<int> history; Session *previous; };
//
//   Session           +0   Embedded  Account
//                     +32  Embedded  std::vector<int>   Session::history
//                     +56  Pointer   Session            Session::previous
//   std::vector<int>  +0   Owner     int                (in use up to +8)
//
// A shape only ranks and names pointers. A word that it does not describe may
// still keep a block alive.
//
// A block with RecordKey::IsArray repeats its shape, and any other has it once.
// The `Overhead` of an array is in front if it is the cookie of `new[]`, whose
// last word is the count, or a wrapper's header. It is behind if it is
// rounding.
//
// A block's own shape comes before the `Of` of a pointer to it, but for an
// Owner whose `Of` has `IsInner`. Stale elements have no members: their words
// keep blocks alive, and claim no more than any other word.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_SHAPES_SHAPE_H
#define MEMPROF_TOOL_SHAPES_SHAPE_H

#include "memprof/shape_format.h"

namespace mprof {

struct Shape;

using Part = BasicPart<std::string_view, const Shape *>;

/// No shape embeds itself, at any depth, and embedding is at most 64 deep.
/// Parts start within `Size`, or at it if their `Count` is zero.
struct Shape {
  std::string_view Name;   ///< For people. Only the user's classes have one.
  uint64_t Size = 0;       ///< Not zero.
  std::vector<Part> Parts; ///< By offset. Those with guards may overlap.
  /// It ends in a flexible array, so an untyped block that is larger holds one.
  bool HasTail = false;
  /// The insides of a container, which says more than the block's type: a
  /// deque's map is a `T *[]` whose pointers own.
  bool IsInner = false;
};

} // namespace mprof

#endif // MEMPROF_TOOL_SHAPES_SHAPE_H
