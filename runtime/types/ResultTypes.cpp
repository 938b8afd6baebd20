//===- ResultTypes.cpp - Types for the blocks of plain code ---------------===//

#include "types/ResultTypes.h"

#include "types/Typing.h"

#include <algorithm>
#include <bit>

namespace mprof::rt {
namespace {

/// What an allocator may add to a request. With more, the block is taken for a
/// pool's chunk. One that aligns a block moves its start, and may leave more
/// behind it.
constexpr uint64_t MaxPrefix = 256, MaxTail = 15, MaxForAlignment = 128 + 16;

/// A container that grows for `n` elements takes at most `4 * n + 32`.
constexpr uint64_t MaxGrowthFactor = 4, MaxFirstCapacity = 32;

struct KnownInteger {
  unsigned Index; ///< Among all of the call's arguments.
  uint64_t Value;
};

/// A call that has returned.
class FinishedCall {
public:
  FinishedCall(const Typing &Call, const CallIntegers &Values) : Call(Call) {
    for (unsigned I = 0; I < abi::MaxArguments && Count < Values.size(); ++I) {
      if (!(Call.Callee >> I & 1))
        continue;
      Known[Count] = {I, Values[Count]};
      ++Count;
      HasSizeof |= Call.Arguments[I].Of != nullptr;
    }
  }

  /// The block serves a request, which is one argument or a product of two.
  BlockType asRequested(uint64_t Size, uint64_t Offset) const {
    BlockType Best;
    uint64_t Largest = 0;
    const auto Try = [&](const TypedSize &Asked, uint64_t Bytes) {
      if (Bytes <= Largest || !serves(Bytes, Size, Offset))
        return;
      const BlockType Found = typeOfRequest(Call, Asked, Bytes);
      if (!Found.Type ||
          !isCredible(Asked, *Found.Type, Size == Bytes ? Size : 0))
        return;
      Largest = Bytes;
      Best = {Found.Type,
              Found.IsArray
                  ? static_cast<uint32_t>(Found.Overhead + Size - Bytes)
                  : 0,
              Found.IsArray};
    };
    for (const KnownInteger &A : integers()) {
      Try(Call.Arguments[A.Index], A.Value);
      for (const KnownInteger &B : integers()) {
        uint64_t Bytes = 0;
        if (A.Index == B.Index ||
            !(elementOf(A) || Call.Flags & abi::ResemblesAllocator) ||
            __builtin_mul_overflow(A.Value, B.Value, &Bytes))
          continue;
        if (!mayBeAlignment(A) && !mayBeAlignment(B))
          Try(productOf(Call.Arguments, 1U << A.Index | 1U << B.Index), Bytes);
        else if (Bytes > std::max(A.Value, B.Value) &&
                 serves(Bytes, Size, Offset))
          return {}; // One object, or several, or a chunk.
      }
    }
    return Best;
  }

  /// The block has `Header` bytes, and then elements whose size was given.
  BlockType asElements(uint64_t Size, uint64_t Header) const {
    const KnownInteger *Each = soleElementSize();
    if (!Each || Size < Header + Each->Value || Header > MaxPrefix)
      return {};
    const Type *Element = elementOf(*Each);
    const uint64_t Rest = (Size - Header) % Element->Size;
    // Behind a header, elements are aligned, and the whole may be rounded up.
    const bool IsWhole =
        Rest == 0 || (Header && (Rest < Element->Alignment || grows()));
    if (!IsWhole || !wasAskedFor((Size - Header) / Element->Size, *Each))
      return {};
    return {Element, static_cast<uint32_t>(Header + Rest), true};
  }

  /// Null unless just one argument is a `sizeof`.
  const Type *soleElement() const {
    const KnownInteger *Each = soleElementSize();
    return Each ? elementOf(*Each) : nullptr;
  }

private:
  std::span<const KnownInteger> integers() const {
    return {Known.data(), Count};
  }
  bool grows() const { return Call.MoreFlags & abi::Grows; }

  /// The second integer of `void *get(sizeof(T), 8)` is no count: a pool's
  /// chunk may well hold eight.
  bool mayBeAlignment(const KnownInteger &Integer) const {
    if (&Integer == Known.data() || !(Call.Flags & abi::ReturnsRawMemory))
      return false;
    const Type *Sized = Call.Arguments[(&Integer - 1)->Index].Of;
    return Sized && std::has_single_bit(Integer.Value) &&
           Integer.Value >= Sized->Alignment;
  }

  static bool serves(uint64_t Asked, uint64_t Size, uint64_t Offset) {
    if (Offset > MaxPrefix || Asked > Size - Offset)
      return false;
    return Size - Offset - Asked <= MaxTail ||
           (Offset && Size - Asked <= MaxForAlignment);
  }

  /// Whether the callee is likely to hand out a `Found` for `Asked`.
  /// `ExactSize` is the block's, if the callee added nothing to it.
  bool isCredible(const TypedSize &Asked, const Type &Found,
                  uint64_t ExactSize) const {
    if (!Asked.Of)
      return !HasSizeof && (ExactSize || Call.Flags & abi::ResemblesAllocator);
    if (Call.Flags & abi::ReturnsRawMemory || Call.Cast == &Found)
      return true;
    // `Object *make(sizeof(Derived))`, but not `Buffer *make(sizeof(Item))`.
    return Call.Result && ExactSize > Call.Result->Size;
  }

  /// The T of an argument that is `sizeof(T)`.
  const Type *elementOf(const KnownInteger &Integer) const {
    const TypedSize &Argument = Call.Arguments[Integer.Index];
    return Argument.isOneObject() && Integer.Value &&
                   Integer.Value == Argument.Bytes
               ? Argument.Of
               : nullptr;
  }

  const KnownInteger *soleElementSize() const {
    const KnownInteger *Sole = nullptr;
    for (const KnownInteger &Integer : integers()) {
      if (!Call.Arguments[Integer.Index].Of)
        continue;
      if (Sole || !elementOf(Integer))
        return nullptr;
      Sole = &Integer;
    }
    return Sole;
  }

  /// Whether an argument besides `Each` accounts for so many elements.
  bool wasAskedFor(uint64_t Elements, const KnownInteger &Each) const {
    for (const KnownInteger &Wanted : integers()) {
      if (&Wanted == &Each || Elements < Wanted.Value || mayBeAlignment(Wanted))
        continue;
      if (Elements == Wanted.Value)
        return true;
      // Zero leaves the capacity to the callee.
      if (grows() &&
          (Wanted.Value == 0 ||
           Elements <= MaxGrowthFactor * Wanted.Value + MaxFirstCapacity))
        return true;
    }
    return grows() && Count == 1;
  }

  const Typing &Call;
  std::array<KnownInteger, abi::CheckedIntegers> Known = {};
  size_t Count = 0;
  bool HasSizeof = false;
};

} // namespace

BlockType typeOfReturnedBlock(const Typing &Call, const CallIntegers &Integers,
                              uint64_t Size, uint64_t Offset) {
  const FinishedCall Finished(Call, Integers);
  const bool IsRaw = Call.Flags & abi::ReturnsRawMemory;
  const Type *Pointee = Call.Cast ? Call.Cast : Call.Result;
  // A growth function's block is all elements, however few it was asked for.
  const bool PointsToElements =
      IsRaw || (Pointee && Pointee == Finished.soleElement());
  BlockType Elements;
  if (PointsToElements)
    Elements = Finished.asElements(Size, Offset);
  else if (Pointee && Offset == 0)
    Elements = Finished.asElements(Size, Pointee->Size);
  if (Elements.Type && Call.MoreFlags & abi::Grows)
    return Elements;

  if (const BlockType Asked = Finished.asRequested(Size, Offset); Asked.Type)
    return Asked;
  if (Elements.Type)
    return Elements;
  for (const Type *Object : {Call.Cast, Call.Result})
    if (Object && Offset == 0 && Size == Object->Size)
      return {Object};
  return {};
}

BlockType typeOfStoredBlock(const Typing &Call, const CallIntegers &Integers,
                            uint64_t Size) {
  return Call.MoreFlags & abi::MayStore
             ? FinishedCall(Call, Integers).asElements(Size, 0)
             : BlockType{};
}

} // namespace mprof::rt
