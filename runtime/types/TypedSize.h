//===- TypedSize.h - What is known of a size in one context -----*- C++ -*-===//
//
// The arithmetic that carries a `sizeof` through the wrappers of a stack. Each
// hint gives its arguments in terms of the calling function's parameters, and
// `evaluate` puts in what the frame above knew of those. With a Row of 16
// bytes:
//
//   Call, outermost first            Form      Of    Bytes  Overhead  Slack
//   table(3, sizeof(Row))            Constant        3
//                                    Array     Row   16
//   prefixed(count * size)           Array     Row   48
//   rounded(size + 8)                Array     Row   48     8
//   malloc((size + 15) & ~15)        Array     Row   48     8         15
//
// So a block of 56 to 71 bytes is 3 Rows, and any other has no type. The rules:
//
//   Array * a number       an Array; Bytes is zero unless both were known
//   any size + a constant  the same, with more Overhead
//   one object + unknown   a Header: the object and a tail
//   anything else          nothing is known
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_TYPES_TYPEDSIZE_H
#define MEMPROF_RUNTIME_TYPES_TYPEDSIZE_H

#include "types/Types.h"

#include "memprof/hint_abi.h"

#include <array>

namespace mprof::rt {

/// The fields mean what those of abi::Argument do. The default knows nothing.
struct TypedSize {
  const Type *Of = nullptr;
  uint64_t Bytes = 0;
  uint32_t Overhead = 0;
  uint32_t Slack = 0;
  abi::Shape Form = abi::Shape::Number;
  /// It comes from the `n` of `T *p = get(n)`. Only then may a block of several
  /// T take the pointer's type: `get` may also allocate for itself.
  bool Requested = false;
  /// How many wrappers changed it. Without a limit, `f(n)` calling `f(n + 8)`
  /// would make a new context at every depth.
  uint8_t Changes = 0;

  bool isConstant() const { return Form == abi::Shape::Constant; }
  bool isOneObject() const {
    return Form == abi::Shape::Array && Bytes == Of->Size;
  }

  uint64_t hash() const {
    return hashOf(Of, Bytes, Overhead, Slack, Form, Requested, Changes);
  }
  bool operator==(const TypedSize &) const = default;
};

using TypedSizes = std::array<TypedSize, abi::MaxArguments>;

/// The product of the sizes whose bits are set in `Factors`.
TypedSize productOf(const TypedSizes &Sizes, uint8_t Factors);

/// `Size` times an unknown count.
TypedSize repeated(const TypedSize &Size);

/// For a block that may have nothing to do with `Size`. Keeps `3 * sizeof(T)`,
/// which few blocks match by chance, and drops `n * sizeof(T)`, which many do.
TypedSize onlyIfExact(const TypedSize &Size);

/// The value of an argument, given the parameters of the calling function.
/// Needs the runtime lock.
TypedSize evaluate(const abi::Argument &Argument, const TypedSizes &Parameters);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_TYPES_TYPEDSIZE_H
