//===- BlockViews.cpp - Which shape a block has, and from where -----------===//

#include "scan/BlockViews.h"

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
  if (Own.Size > 1 || Room < Pointee.Size)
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
