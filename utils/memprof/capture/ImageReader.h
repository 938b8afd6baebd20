//===- ImageReader.h - Words of a memory image ------------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_CAPTURE_IMAGEREADER_H
#define MEMPROF_TOOL_CAPTURE_IMAGEREADER_H

#include "target/Target.h"

#include <algorithm>
#include <cstring>

namespace mprof {

class ImageReader {
public:
  explicit ImageReader(const MemoryImage &Image) : Pieces(Image.Pieces) {}

  /// Calls `Visit` with each part of `Range` that the image has, by address.
  void forEachPiece(AddressRange Range, auto Visit) {
    if (Range.Start >= Range.End)
      return;
    for (size_t At = firstEndingAfter(Range.Start);
         At < Pieces.size() && Pieces[At].Start < Range.End; ++At) {
      const ImagePiece &Piece = Pieces[At];
      const uint64_t Start = std::max(Range.Start, Piece.Start);
      Visit(ImagePiece{{Start, std::min(Range.End, Piece.End)},
                       Piece.Bytes + (Start - Piece.Start)});
    }
  }

  /// What the image lacks reads as zeros.
  template <class Value> Value read(uint64_t Address) {
    Value Result = {};
    if (Recent < Pieces.size() && Pieces[Recent].contains(Address) &&
        Pieces[Recent].End - Address >= sizeof Result) [[likely]] {
      std::memcpy(&Result,
                  Pieces[Recent].Bytes + (Address - Pieces[Recent].Start),
                  sizeof Result);
      return Result;
    }

    forEachPiece({Address, Address + sizeof Result}, [&](ImagePiece Piece) {
      std::memcpy(reinterpret_cast<char *>(&Result) + (Piece.Start - Address),
                  Piece.Bytes, Piece.size());
    });
    return Result;
  }

private:
  size_t firstEndingAfter(uint64_t Address) {
    if (Recent >= Pieces.size() || !Pieces[Recent].contains(Address))
      Recent = std::ranges::upper_bound(Pieces, Address, {}, &ImagePiece::End) -
               Pieces.begin();
    return Recent;
  }

  std::span<const ImagePiece> Pieces;
  size_t Recent = 0;
};

} // namespace mprof

#endif // MEMPROF_TOOL_CAPTURE_IMAGEREADER_H
