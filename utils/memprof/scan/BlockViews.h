//===- BlockViews.h - Which shape a block has, and from where ---*- C++ -*-===//
//
// A type alone does not say where its objects start in a block: a cookie or a
// wrapper's header may come first. A pointer of that type does, and it also
// gives a shape to a block that has no type.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_SCAN_BLOCKVIEWS_H
#define MEMPROF_TOOL_SCAN_BLOCKVIEWS_H

#include "capture/ImageReader.h"
#include "scan/Slots.h"
#include "shapes/ShapeCatalog.h"

namespace mprof {

/// How to read a block or a variable.
struct View {
  const Shape *Of = nullptr;
  TypeId Type = UnknownType;
  uint64_t Base = 0;         ///< The address of the first object.
  bool Repeats = true;       ///< Otherwise trailing storage follows that one.
  uint64_t End = UINT64_MAX; ///< What lies from here on is stale.
  /// The address of a byte for each object, which is negative if that is stale.
  uint64_t ControlBytes = 0;
};

class BlockViews {
public:
  BlockViews(const Capture &From, const ShapeCatalog &Catalog,
             ImageReader &Image);

  /// The view that its type gives, with the objects at the start of the block
  /// or after a cookie.
  View byType(const HeapBlock &Block);
  /// Whether no pointer could show `byType` to be wrong.
  bool isCertain(const HeapBlock &Block);
  /// The view that a pointer gives, if the block fits what it points to.
  std::optional<View> byPointer(const HeapBlock &Block, uint64_t Address,
                                const Part &Pointer);
  /// The view that a container gives of its array or its insides, by its
  /// pointer `Owner`, which lies at `Address` and has the value `Start`.
  std::optional<View> byContainer(const HeapBlock &Block, const Slot &Owner,
                                  uint64_t Address, uint64_t Start);
  /// Whether the pointer at `Address` is in no stale element of its own shape.
  bool isInUse(const Slot &Pointer, uint64_t Address);
  /// The bytes beside its objects.
  uint64_t slackOf(const HeapBlock &Block) const;

private:
  const Type &typeOf(const HeapBlock &Block) const {
    return From.Snapshot.Types[From.Keys[Block.Key].Type];
  }
  bool hasCookie(const HeapBlock &Block);
  uint64_t countAt(uint64_t Address, const Part &Array);

  const Capture &From;
  ImageReader &Image;
  std::vector<const Shape *> ShapeOfKey;
};

} // namespace mprof

#endif // MEMPROF_TOOL_SCAN_BLOCKVIEWS_H
