//===- BlockViews.cpp - Which shape a block has, and from where -----------===//

#include "scan/BlockViews.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>

namespace mprof {

BlockViews::BlockViews(const Capture &From, const ShapeCatalog &Catalog,
                       ImageReader &Image)
    : From(From), Image(Image) {
  std::vector<std::optional<const Shape *>> OfType(From.Snapshot.Types.size());
  for (const RecordKey &Key : From.Keys) {
    std::optional<const Shape *> &Known = OfType[Key.Type];
    if (!Known)
      Known = Catalog.shapeOf(From.Snapshot.Types[Key.Type]);
    ShapeOfKey.push_back(*Known);
  }
}

uint64_t BlockViews::slackOf(const HeapBlock &Block) const {
  const RecordKey &Key = From.Keys[Block.Key];
  const uint64_t Size = Block.Size;
  return Key.IsArray ? std::min<uint64_t>(Key.Overhead, Size)
                     : Size - std::min(typeOf(Block).Size, Size);
}

bool BlockViews::hasCookie(const HeapBlock &Block) {
  const uint64_t Slack = slackOf(Block);
  return From.Keys[Block.Key].IsArray && Slack >= sizeof(uint64_t) &&
         Image.read<uint64_t>(Block.Start + Slack - sizeof(uint64_t)) *
                 typeOf(Block).Size ==
             Block.Size - Slack;
}

View BlockViews::byType(const HeapBlock &Block) {
  const RecordKey &Key = From.Keys[Block.Key];
  return {ShapeOfKey[Block.Key], Key.Type,
          Block.Start + (hasCookie(Block) ? slackOf(Block) : 0),
          Key.IsArray != 0};
}

bool BlockViews::isCertain(const HeapBlock &Block) {
  return ShapeOfKey[Block.Key] && (slackOf(Block) == 0 || hasCookie(Block));
}

uint64_t BlockViews::countAt(uint64_t Address, const Part &Array) {
  const uint64_t Count = Array.UnitBytes == 1   ? Image.read<uint8_t>(Address)
                         : Array.UnitBytes == 2 ? Image.read<uint16_t>(Address)
                         : Array.UnitBytes == 4 ? Image.read<uint32_t>(Address)
                                                : Image.read<uint64_t>(Address);
  return Array.Used == Usage::TaggedCount ? Count >> 1 : Count;
}

bool BlockViews::isInUse(const Slot &Pointer, uint64_t Address) {
  return std::ranges::all_of(Pointer.Guards,
                             [&](const Guard &G) {
                               return G.holds(
                                   Image.read<uint32_t>(Address + G.Offset));
                             }) &&
         std::ranges::all_of(Pointer.Bounds, [&](const Bound &B) {
           return B.Index < countAt(Address + B.UsedAt, *B.Array) &&
                  (B.Array->Used != Usage::Range ||
                   B.Index >= countAt(Address + B.LimitAt, *B.Array));
         });
}

std::optional<View> BlockViews::byContainer(const HeapBlock &Block,
                                            const Slot &Owner, uint64_t Address,
                                            uint64_t Start) {
  const Part &Pointer = *Owner.Of;
  const Shape *Own = ShapeOfKey[Block.Key];
  // Any other block with elements in its middle is an arena's chunk.
  const bool IsStorage =
      From.Keys[Block.Key].Type != UnknownType && typeOf(Block).Size == 0;
  if ((Start != Block.Start && !IsStorage) ||
      (!Pointer.Of->IsInner && Own && Own != Pointer.Of))
    return std::nullopt;

  View Found = {Pointer.Of, UnknownType, Start,
                !(Pointer.Of->IsInner && Pointer.Of->HasTail)};
  const uint64_t UsedAt = Address + Owner.UsedAt;
  switch (Pointer.Used) {
  case Usage::Window:
    Found.Base = Image.read<uint64_t>(UsedAt);
    Found.End =
        Image.read<uint64_t>(Address + Owner.LimitAt) + Pointer.UnitBytes;
    break;
  case Usage::Count:
  case Usage::TaggedCount:
    Found.End = llvm::SaturatingMultiplyAdd(countAt(UsedAt, Pointer),
                                            Pointer.Of->Size, Start);
    break;
  case Usage::ControlBytes:
    Found.ControlBytes = Image.read<uint64_t>(UsedAt);
    break;
  default:
    break;
  }
  return Found;
}

std::optional<View> BlockViews::byPointer(const HeapBlock &Block,
                                          uint64_t Address,
                                          const Part &Pointer) {
  const Shape &Pointee = *Pointer.Of;
  const uint64_t Offset = Address - Block.Start, Room = Block.Size - Offset;
  View Found = byType(Block);
  Found.Base = Address;

  // Two types of one name and size have no shape, but pointers tell them apart.
  const Type &Own = typeOf(Block);
  if (Found.Of ? Found.Of == &Pointee
               : Own.Name == Pointee.Name && Own.Size == Pointee.Size) {
    Found.Of = &Pointee;
    if (Offset <= slackOf(Block))
      return Found;
    return std::nullopt;
  }

  // Bytes are only storage. A block of any other type is what it says.
  if (Own.Size > 1 || Found.Of || Room < Pointee.Size)
    return std::nullopt;
  // A larger block may be of a derived class, and so no array of the pointee.
  const bool IsArray = Pointer.Used == Usage::EndPointers || Pointee.IsInner ||
                       (Pointee.Size == sizeof(uint64_t) &&
                        Pointee.Name.empty() && !Pointee.HasTail);
  constexpr uint64_t LargestHeader = 64;
  if (Offset == 0 || (Offset <= LargestHeader && Room == Pointee.Size))
    return View{&Pointee, UnknownType, Address, IsArray};
  return std::nullopt;
}

} // namespace mprof
