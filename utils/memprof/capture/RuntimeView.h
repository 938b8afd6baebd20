//===- RuntimeView.h - The runtime's anchor and its lists -------*- C++ -*-===//

#ifndef MEMPROF_TOOL_CAPTURE_RUNTIMEVIEW_H
#define MEMPROF_TOOL_CAPTURE_RUNTIMEVIEW_H

#include "capture/ImageReader.h"

#include "memprof/scan_anchor.h"

namespace mprof {

/// What must be read of the runtime while the process is stopped.
struct RuntimeView {
  anchor::Anchor Anchor = {};
  bool HasMissedBlocks = false;
  /// The first nodes of the anchor's lists.
  uint64_t FirstNoted = 0, FirstZone = 0, FirstMapping = 0;
  /// These are by address, and disjoint. The second has the profile, and what
  /// the process shares with `memprof run`.
  std::vector<AddressRange> Tables, SharedMappings;
};

/// Throws a Failure unless the process has a runtime of this version at work.
RuntimeView findRuntime(const Target &From);

/// How an error names the target.
std::string subjectOf(const Target &From);

/// The rest is read from a copy of `RuntimeView::Tables`.
std::vector<AddressRange> programMappings(const RuntimeView &Runtime,
                                          const MemoryImage &Tables);
std::vector<AddressRange> allocatorPages(const RuntimeView &Runtime,
                                         const MemoryImage &Tables);

/// Sound tables share no memory, so reading them all takes no more bytes than
/// the image has. Damaged ones could take the square of that.
class ReadingBudget {
public:
  explicit ReadingBudget(const MemoryImage &Image) {
    for (const ImagePiece &Piece : Image.Pieces)
      Left += Piece.size();
  }

  /// Calls `Visit` with the address and the value of each `Word` in `Range`
  /// that is not zero.
  template <class Word>
  void forEachWord(ImageReader &From, AddressRange Range, auto Visit) {
    if (Left == 0 || Range.Start % sizeof(Word) != 0)
      return;
    From.forEachPiece(Range, [&](ImagePiece Piece) {
      const uint64_t Bytes = std::min(Left, Piece.size());
      Left -= Bytes;
      const auto *Words = reinterpret_cast<const Word *>(Piece.Bytes);
      for (size_t At = 0; At < Bytes / sizeof(Word); ++At)
        if (Words[At] != 0)
          Visit(Piece.Start + At * sizeof(Word), Words[At]);
    });
  }

private:
  uint64_t Left = 0;
};

} // namespace mprof

#endif // MEMPROF_TOOL_CAPTURE_RUNTIMEVIEW_H
