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
// Owner whose `Of` has `IsInner`.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_SHAPES_SHAPE_H
#define MEMPROF_TOOL_SHAPES_SHAPE_H

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace mprof {

struct Shape;

enum class PartKind : uint8_t {
  Embedded, ///< A base, or a member with a shape of its own.
  /// The pointer by which a container, a string or a smart pointer owns. Those
  /// of one container form no cycle: a node's `next` is one, and `prev` is not.
  Owner,
  Pointer, ///< A raw pointer or a reference.
  /// Keeps a block alive and says nothing of who owns it: a container's way
  /// back or second way to a node, an iterator, or a `weak_ptr`.
  Link,
};

/// How an Owner says how much of its block is in use.
enum class Usage : uint8_t {
  Unknown,
  /// The word at `UsedAt` points to the end of the elements, and the next word
  /// to the end of the block, as in a vector.
  EndPointers,
  /// The word at `UsedAt` counts units of `UnitBytes`, and one more ends them,
  /// as in a string.
  Length,
};

/// The part exists while `(the byte at Offset) & Mask` is `Value`, as in an
/// `optional` or a `variant`.
struct Guard {
  uint64_t Offset = 0;
  uint8_t Mask = 0, Value = 0;
};

/// All offsets count from the start of the Shape that has the part.
struct Part {
  PartKind Kind = PartKind::Pointer;
  uint64_t Offset = 0; ///< Unaligned in a packed struct.
  /// An array's length. Zero: it goes on to the end of the block or variable,
  /// or where the shape repeats, to the end of the shape.
  uint64_t Count = 1;
  /// `Class::member`. Empty for a base, and for the insides of a container.
  std::string_view Step;
  /// Never null for Embedded. Otherwise what the pointer points to, if that has
  /// a known shape.
  const Shape *Of = nullptr;
  std::optional<Guard> When;
  Usage Used = Usage::Unknown;
  uint32_t UnitBytes = 1;
  uint64_t UsedAt = 0;
  /// An Owner in a ring, as a list node's `next`. It owns only if it points to
  /// the start of a block like its own. The last one leads back: it is a Link.
  bool IsInRing = false;
  /// It adds nothing if the word before it points into the same block, as the
  /// two of a `shared_ptr` do after `make_shared`.
  bool IsTwin = false;
};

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
