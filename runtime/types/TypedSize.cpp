//===- TypedSize.cpp - What is known of a size in one context -------------===//

#include "types/TypedSize.h"

#include "types/TypeImport.h"

namespace mprof::rt {
namespace {

using abi::Shape;

constexpr uint8_t MaxChanges = 4;

/// A wrapper that adds more than a page and a header is filling a pool.
constexpr uint64_t MaxWrapperOverhead = 4096 + 64;

/// Rounding by more than this, as to a page, would match unrelated blocks.
constexpr uint32_t MaxExactSlack = 63;

constexpr TypedSize constant(uint64_t Value) {
  return {.Bytes = Value, .Form = Shape::Constant};
}

bool isOne(const TypedSize &Size) {
  return Size.isConstant() && Size.Bytes == 1;
}

/// Prefers a real type to the `char` of `Bytes * sizeof(char)`.
bool saysMore(const TypedSize &A, const TypedSize &B) {
  return A.Of && (!B.Of || A.Of->Size > B.Of->Size);
}

TypedSize multiply(const TypedSize &A, const TypedSize &B) {
  if (saysMore(B, A))
    return multiply(B, A);
  TypedSize Product = A;
  if (isOne(A) || isOne(B)) {
    Product = isOne(B) ? A : B;
    Product.Requested |= Product.isConstant() && (A.Requested || B.Requested);
    return Product;
  }
  // Padded elements, or a product of two types, make no array.
  if (A.Form == Shape::Header || A.Overhead || B.Overhead ||
      (A.Of && A.Slack) || (B.Of && B.Of->Size > 1))
    return {};
  if (!B.isConstant() ||
      __builtin_mul_overflow(A.Bytes, B.Bytes, &Product.Bytes))
    Product.Bytes = 0;
  if (A.isConstant() && !B.isConstant())
    Product.Form = Shape::Number;
  Product.Requested = A.Requested || B.Requested;
  return Product;
}

TypedSize addConstant(TypedSize Size, uint64_t Added) {
  if (Added > MaxWrapperOverhead)
    return {};
  Size.Overhead += static_cast<uint32_t>(Added);
  return Size;
}

/// Only a single object keeps its count when something trails it.
TypedSize addUnknown(TypedSize Size) {
  if (Size.Form != Shape::Header && !Size.isOneObject())
    return {};
  Size.Form = Shape::Header;
  return Size;
}

TypedSize add(const TypedSize &A, const TypedSize &B) {
  if (A.Of && B.Of) {
    if (A.isOneObject() == B.isOneObject())
      return {};
    return addUnknown(A.isOneObject() ? A : B);
  }
  if (B.Of || (A.isConstant() && !B.isConstant()))
    return add(B, A);
  if (!B.isConstant())
    return addUnknown(A);
  // In `size + alignment` with two constants, the larger is taken for the size.
  if (A.isConstant() && A.Bytes < B.Bytes)
    return add(B, A);
  return addConstant(A, B.Bytes);
}

TypedSize scaledProduct(const abi::Argument &Argument,
                        const TypedSizes &Parameters) {
  if (!Argument.Factors)
    return {};
  const TypedSize Product = productOf(Parameters, Argument.Factors);
  return Argument.Scale ? multiply(Product, constant(Argument.Scale))
                        : repeated(Product);
}

/// The second view of an abi::Argument, with the parameters' values put in.
TypedSize forwarded(const abi::Argument &Argument,
                    const TypedSizes &Parameters) {
  TypedSize Size = scaledProduct(Argument, Parameters);
  for (unsigned I = 0; I < abi::MaxArguments; ++I)
    if (Argument.Addends >> I & 1)
      Size = add(Size, Parameters[I]);
  Size = addConstant(Size, Argument.Added);
  Size.Slack += Argument.Slack;
  if (Argument.Flags & abi::AddsUnknown)
    Size = addUnknown(Size);
  if (Argument.Flags & abi::MayBeChunk)
    Size = onlyIfExact(Size);

  // A parameter that is handed on as it came does not count as a change.
  for (unsigned I = 0; I < abi::MaxArguments; ++I)
    if (Argument.Factors >> I & 1 && Size == Parameters[I])
      return Size;
  if (++Size.Changes > MaxChanges || (!Size.Of && !Size.Requested))
    return {};
  // Each value would be a context of its own, and says nothing of the type.
  if (Size.isConstant()) {
    Size.Form = Shape::Number;
    Size.Bytes = 0;
  }
  return Size;
}

} // namespace

TypedSize productOf(const TypedSizes &Sizes, uint8_t Factors) {
  TypedSize Product = constant(1);
  for (unsigned I = 0; I < abi::MaxArguments; ++I)
    if (Factors >> I & 1)
      Product = multiply(Product, Sizes[I]);
  return Product;
}

TypedSize repeated(const TypedSize &Size) { return multiply(Size, {}); }

TypedSize onlyIfExact(const TypedSize &Size) {
  if (Size.Form != Shape::Array || Size.Bytes == 0)
    return {};
  TypedSize Exact = Size;
  Exact.Slack = Size.Slack <= MaxExactSlack ? Size.Slack : 0;
  return Exact;
}

TypedSize evaluate(const abi::Argument &Argument,
                   const TypedSizes &Parameters) {
  if (Argument.Form == Shape::Constant)
    return constant(Argument.Bytes);
  const TypedSize Forwarded = forwarded(Argument, Parameters);
  if (Argument.Form == Shape::Number ||
      (Forwarded.Of && Argument.Winner == abi::Precedence::Caller))
    return Forwarded;
  if (Forwarded.Of && Argument.Winner == abi::Precedence::Neither)
    return {};

  TypedSize Named = {.Of = importType(Argument.Of.get()),
                     .Bytes = Argument.Bytes,
                     .Overhead = Argument.Overhead,
                     .Slack = Argument.Slack,
                     .Form = Argument.Form};
  if (!Named.Of)
    return {};
  // `allocate(1)` tells `Count * sizeof(T)` its count.
  const TypedSize Count = scaledProduct(Argument, Parameters);
  if (Named.Form == Shape::Array && Named.Of->Size > 1 && Count.isConstant())
    Named.Bytes = Count.Bytes * Named.Of->Size;
  return Named;
}

} // namespace mprof::rt
