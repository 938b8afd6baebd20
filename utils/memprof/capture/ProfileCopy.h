//===- ProfileCopy.h - The target's profile at that instant -----*- C++ -*-===//

#ifndef MEMPROF_TOOL_CAPTURE_PROFILECOPY_H
#define MEMPROF_TOOL_CAPTURE_PROFILECOPY_H

#include "capture/Capture.h"
#include "capture/RuntimeView.h"

namespace mprof {

/// A profile's bytes, taken while the process is stopped.
struct ProfileCopy {
  std::string Bytes;
  /// Where it came from, unless that was the process's memory.
  std::string Path;
  bool IsSampled = false;
  /// Whether a missing child is all that makes it incomplete.
  bool LacksOnlyChild = false;
};

/// `Path` replaces the one that the process knows, unless it is empty. Throws a
/// Failure if there is no profile, or it is another process's.
ProfileCopy copyProfile(const Target &From, const RuntimeView &Runtime,
                        const std::string &Path);

/// Which of Capture::Keys each bucket of the heap has.
class BucketKeys {
public:
  static constexpr uint32_t None = UINT32_MAX;

  /// Fills in the capture's snapshot and its keys.
  BucketKeys(std::string_view ProfileBytes, Capture &Into);

  /// `Line` is the bucket's offset over anchor::BucketAlignment.
  uint32_t at(uint64_t Line) const {
    return Line < OfLine.size() ? OfLine[Line] : None;
  }

private:
  std::vector<uint32_t> OfLine;
};

/// Makes the snapshot's live figures those of the blocks. A thread may be
/// stopped between the table and the counts, and a core's profile may have gone
/// on. Returns by how many blocks they differed.
uint64_t settleLiveFigures(Capture &Of);

} // namespace mprof

#endif // MEMPROF_TOOL_CAPTURE_PROFILECOPY_H
