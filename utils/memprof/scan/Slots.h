//===- Slots.h - What lies at an offset of a type ---------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_SCAN_SLOTS_H
#define MEMPROF_TOOL_SCAN_SLOTS_H

#include "model/Profile.h"
#include "scan/HeapGraph.h"
#include "shapes/Shape.h"

#include "llvm/ADT/SmallVector.h"

namespace mprof {

/// An element of an array, of which only some are in use.
struct Bound {
  const Part *Array = nullptr;
  uint64_t Index = 0;
  uint64_t UsedAt = 0, LimitAt = 0;
};

/// A pointer of a shape, at any depth of embedding. Its offsets count from the
/// pointer itself, and wrap around.
struct Slot {
  const Part *Of = nullptr;
  RouteId Route = NoSteps;
  uint64_t UsedAt = 0, LimitAt = 0;
  llvm::SmallVector<Guard, 1> Guards; ///< It exists while all of them hold.
  llvm::SmallVector<Bound, 0> Bounds; ///< And while these are in use.
};

class Slots {
public:
  Slots(const Profile &P, Routes &AllRoutes) : P(P), AllRoutes(AllRoutes) {}

  /// The pointers that may start there. Valid until the next call.
  std::span<const Slot> at(const Shape &In, uint64_t Offset);

  /// Whether a pointer may be unaligned, though the shape starts aligned.
  bool isPacked(const Shape &S);

  /// Names a word that is no pointer by its type: a number or raw storage.
  RouteId routeToWord(TypeId In, uint64_t Offset);

private:
  using SlotList = llvm::SmallVector<Slot, 1>;

  void collect(const Shape &In, uint64_t Offset, const Slot &Outer,
               SlotList &Into);

  const Profile &P;
  Routes &AllRoutes;
  llvm::DenseMap<std::pair<const Shape *, uint64_t>, SlotList> Known;
  SlotList Latest;
  size_t VisitsLeft = 0;
  llvm::DenseMap<const Shape *, bool> Packed;
  llvm::DenseMap<std::pair<TypeId, const Field *>, RouteId> WordRoutes;
};

} // namespace mprof

#endif // MEMPROF_TOOL_SCAN_SLOTS_H
