//===- ShapeTable.cpp - Shapes, from their records ------------------------===//

#include "shapes/ShapeTable.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>

namespace mprof {
namespace {

constexpr unsigned MaxEmbedding = 64;
constexpr uint64_t MaxShapeBytes = uint64_t{1} << 40;
constexpr size_t MaxShapeNameBytes = 2048;
/// The alternatives of a variant overlap, but a walk must stay about linear.
constexpr uint64_t MaxPointersPerByte = 32;
/// The optimiser splits a variable into scalars and short vectors.
constexpr uint64_t MaxPieceBytes = 64;

uint64_t strideOfPart(const Part &P) {
  return P.Kind == PartKind::Embedded ? P.Of->Size : sizeof(uint64_t);
}

/// One file may see what a pointer points to, where another does not. If two
/// see different things, neither is right for all.
std::optional<shapes::ShapeRecord>
mergeShapeRecords(const std::vector<std::string_view> &Records) {
  std::optional<shapes::ShapeRecord> Merged;
  for (const std::string_view Text : Records) {
    auto Next = shapes::decode<shapes::ShapeRecord>(Text);
    if (!Next || (Merged && Merged->Parts.size() != Next->Parts.size()))
      return std::nullopt;
    if (!Merged) {
      Merged = std::move(Next);
      continue;
    }
    for (size_t I = 0; I < Next->Parts.size(); ++I) {
      shapes::Id &Of = Merged->Parts[I].Of;
      if (const shapes::Id Other = Next->Parts[I].Of; Other && Other != Of)
        Of = Of ? shapes::NoPointers : Other;
    }
  }
  return Merged;
}

} // namespace

void ShapeTable::add(std::string_view Record) {
  if (const shapes::Id Self = shapes::idOfShape(Record);
      Self > shapes::NoPointers) {
    Entries[Self].Records.push_back(Record);
  } else if (const auto Block = shapes::decode<shapes::BlockRecord>(Record)) {
    shapes::Id &Of = Blocks.try_emplace(Block->Key, Block->Of).first->second;
    if (Of != Block->Of)
      Of = shapes::UnknownShape;
  }
}

const Shape *ShapeTable::ofBlock(std::string_view TypeName, uint64_t Size) {
  const auto Found = Blocks.find(shapes::keyOfType(TypeName, Size));
  const Shape *Of = Found == Blocks.end() ? nullptr : find(Found->second);
  // A type of size zero has blocks of any size.
  return Of && (Of->Size == Size || Size == 0) ? Of : nullptr;
}

const Shape *ShapeTable::ofVariable(const shapes::VariableRecord &Described) {
  const Shape *Whole = find(Described.Of);
  if (!Whole)
    return nullptr;
  const uint64_t Offset = Described.Offset % Whole->Size;
  if (Offset == 0 && Described.Size >= Whole->Size)
    return Whole;
  return slice(*Whole, Offset, std::min(Described.Size, MaxPieceBytes));
}

const Shape *ShapeTable::find(shapes::Id Self) {
  const Entry *Found = read(Self, 1);
  while (!Unresolved.empty()) {
    const auto [Pointer, Of] = Unresolved.back();
    Unresolved.pop_back();
    if (const Entry *Pointee = read(Of, 1))
      Pointer->Of = Pointee->Read;
  }
  return Found ? Found->Read : nullptr;
}

/// Null also for a shape that is being read, so none embeds itself.
ShapeTable::Entry *ShapeTable::read(shapes::Id Self, unsigned Depth) {
  const auto Found = Entries.find(Self);
  if (Found == Entries.end() || Depth > MaxEmbedding)
    return nullptr;
  Entry &Known = Found->second;
  if (std::exchange(Known.IsVisited, true))
    return Known.Read ? &Known : nullptr;
  const auto Record = mergeShapeRecords(Known.Records);
  if (!Record || Record->Size == 0 || Record->Size > MaxShapeBytes ||
      Record->Name.size() > MaxShapeNameBytes ||
      !std::ranges::is_sorted(Record->Parts, {}, &shapes::PartRecord::Offset))
    return nullptr;

  Shape &Made = Shapes.emplace_back(
      Shape{Record->Name, Record->Size, {}, Record->HasTail, Record->IsInner});
  Made.Parts.reserve(Record->Parts.size()); // `Unresolved` points into it.
  for (const shapes::PartRecord &Written : Record->Parts) {
    Part Next = Written.with<std::string_view, const Shape *>({}, nullptr);
    if (!admit(Next, Written.Of, Made, Known, Depth))
      continue;
    if (!Written.Step.empty())
      Next.Step = Steps.emplace_back(
          std::string(Made.Name).append("::").append(Written.Step));
    Made.Parts.push_back(Next);
    if (Next.Kind != PartKind::Embedded)
      Unresolved.emplace_back(&Made.Parts.back(), Written.Of);
  }
  if (Made.Parts.empty())
    return nullptr;
  Known.Read = &Made;
  return &Known;
}

bool ShapeTable::admit(Part &Next, shapes::Id Of, const Shape &Whole,
                       Entry &Into, unsigned Depth) {
  uint64_t Pointers = 1;
  unsigned InnerDepth = 0;
  if (Next.Kind == PartKind::Embedded) {
    const Entry *Inner = read(Of, Depth + 1);
    if (!Inner || Inner->Depth >= MaxEmbedding)
      return false;
    Next.Of = Inner->Read;
    Pointers = Inner->Pointers;
    InnerDepth = Inner->Depth;
  }
  const uint64_t Count = std::max<uint64_t>(Next.Count, 1);
  const uint64_t LastStart =
      llvm::SaturatingMultiplyAdd(Count - 1, strideOfPart(Next), Next.Offset);
  // What goes on to the end of a block weighs as one pointer, however it is.
  const uint64_t Total = llvm::SaturatingMultiplyAdd(
      Count, Next.Count == 0 ? 1 : Pointers, Into.Pointers);
  if (LastStart >= Whole.Size + (Next.Count == 0) ||
      Total > MaxPointersPerByte * Whole.Size ||
      (Next.When && Next.When->Offset >= Whole.Size) ||
      (Next.Used != Usage::Unknown &&
       std::max(Next.UsedAt, Next.LimitAt) >= Whole.Size))
    return false;
  Into.Pointers = Total;
  Into.Depth = std::max(Into.Depth, InnerDepth + 1);
  return true;
}

/// The words that guard a part, or say how much it uses, are in other pieces.
const Shape *ShapeTable::slice(const Shape &Whole, uint64_t Offset,
                               uint64_t Size) {
  Shape Piece = {Whole.Name, Size, {}};
  uint64_t Covered = Offset;
  for (const Part &P : Whole.Parts) {
    const uint64_t Stride = strideOfPart(P);
    for (uint64_t I = Covered > P.Offset ? (Covered - P.Offset) / Stride : 0;
         !P.When && I < P.Count && P.Offset + I * Stride < Offset + Size; ++I) {
      const uint64_t Start = P.Offset + I * Stride;
      const uint64_t From = std::max(Start, Covered);
      Covered = std::min(Start + Stride, Offset + Size);
      Part Cut = P;
      Cut.Offset = From - Offset;
      Cut.Count = 1;
      Cut.Used = Usage::Unknown;
      Cut.IsTwin = P.IsTwin && Cut.Offset > 0;
      if (P.Kind == PartKind::Embedded)
        Cut.Of = From < Covered ? slice(*P.Of, From - Start, Covered - From)
                                : nullptr;
      if (P.Kind == PartKind::Embedded ? Cut.Of != nullptr
                                       : Covered - From == Stride)
        Piece.Parts.push_back(Cut);
    }
  }
  return Piece.Parts.empty() ? nullptr : &Shapes.emplace_back(std::move(Piece));
}

} // namespace mprof
