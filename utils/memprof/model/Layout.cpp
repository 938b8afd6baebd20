//===- Layout.cpp - Padding in a type -------------------------------------===//

#include "model/Layout.h"

#include <algorithm>

namespace mprof {
namespace {

uint64_t endOf(const Field &F) { return (F.OffsetBits + F.SizeBits + 7) / 8; }

uint64_t alignUp(uint64_t Offset, uint64_t Alignment) {
  return (Offset + Alignment - 1) / Alignment * Alignment;
}

/// Neighbouring members that move as one: a member, or a run of bit-fields.
struct Block {
  uint64_t Begin = 0, End = 0, Alignment = 1;
  bool IsBitFields = false;
  std::vector<std::string_view> Names;
};

struct Members {
  uint64_t Begin = 0; ///< Bases and the vtable pointer come before this.
  std::vector<Block> Blocks;
};

/// None where the rules of plain layout do not explain the offsets, as with a
/// packed type, members that share storage, or a virtual base.
std::optional<Members> movableMembers(const Type &T) {
  Members Result;
  std::vector<Block> &Blocks = Result.Blocks;
  for (const Field &F : T.Fields) {
    if (F.Flags & (format::BaseClass | format::VtablePointer)) {
      if (!Blocks.empty() && F.SizeBits != 0)
        return std::nullopt;
      Result.Begin = std::max(Result.Begin, endOf(F));
      continue;
    }
    if (F.Alignment == 0)
      return std::nullopt;
    const bool IsBitField = F.Flags & format::BitField;
    if (!IsBitField || Blocks.empty() || !Blocks.back().IsBitFields)
      Blocks.push_back({F.OffsetBits / 8, 0, 1, IsBitField, {}});
    Block &Last = Blocks.back();
    Last.End = std::max(Last.End, endOf(F));
    Last.Alignment = std::max<uint64_t>(Last.Alignment, F.Alignment);
    Last.Names.push_back(F.Name);
  }

  uint64_t End = Result.Begin;
  for (const Block &B : Blocks) {
    if (B.Begin != alignUp(End, B.Alignment))
      return std::nullopt;
    End = B.End;
  }
  if (T.Alignment == 0 || alignUp(End, T.Alignment) != T.Size)
    return std::nullopt;
  return Result;
}

} // namespace

std::vector<Hole> holesIn(const Type &T) {
  std::vector<Hole> Holes;
  uint64_t Covered = 0;
  for (const Field &F : T.Fields) {
    if (const uint64_t Begin = F.OffsetBits / 8; Begin > Covered)
      Holes.push_back({Covered, Begin - Covered});
    Covered = std::max(Covered, endOf(F));
  }
  if (!T.Fields.empty() && T.Size > Covered)
    Holes.push_back({Covered, T.Size - Covered});
  return Holes;
}

uint64_t paddingIn(const Type &T) {
  uint64_t Bytes = 0;
  for (const Hole &H : holesIn(T))
    Bytes += H.Size;
  return Bytes;
}

std::optional<FieldOrder> tighterOrder(const Type &T) {
  std::optional<Members> Movable =
      T.Flags & format::Union ? std::nullopt : movableMembers(T);
  if (!Movable || Movable->Blocks.empty())
    return std::nullopt;
  std::vector<Block> &Blocks = Movable->Blocks;

  // A flexible array member stays last.
  const bool HasTail = Blocks.back().Begin == Blocks.back().End;
  const auto Last = Blocks.end() - (HasTail ? 1 : 0);
  const auto Measure = [&] {
    FieldOrder Order = {Movable->Begin, {}};
    for (const Block &B : Blocks) {
      Order.Size = alignUp(Order.Size, B.Alignment) + (B.End - B.Begin);
      Order.Members.insert(Order.Members.end(), B.Names.begin(), B.Names.end());
    }
    Order.Size = alignUp(Order.Size, T.Alignment);
    return Order;
  };

  std::ranges::stable_sort(Blocks.begin(), Last, std::greater(),
                           &Block::Alignment);
  FieldOrder Best = Measure();
  // After a base that ends at an odd offset, small members fit best first.
  std::ranges::stable_sort(Blocks.begin(), Last, std::less(),
                           &Block::Alignment);
  if (FieldOrder Rising = Measure(); Rising.Size < Best.Size)
    Best = std::move(Rising);
  if (Best.Size >= T.Size)
    return std::nullopt;
  return Best;
}

} // namespace mprof
