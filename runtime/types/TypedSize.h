//===- TypedSize.h - What is known of a size in one context -----*- C++ -*-===//
//
// The arithmetic that carries a `sizeof` through the wrappers of a stack.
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
  /// It comes from an argument of the call whose result is cast.
  bool Requested = false;
  /// How many wrappers changed it. The limit keeps recursion finite.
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

/// What is left of `Size` when the block may have nothing to do with it: a
/// type only if just one size of block would bear it out.
TypedSize onlyIfExact(const TypedSize &Size);

/// The value of an argument, given the parameters of the calling function.
/// Needs the runtime lock.
TypedSize evaluate(const abi::Argument &Argument, const TypedSizes &Parameters);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_TYPES_TYPEDSIZE_H
