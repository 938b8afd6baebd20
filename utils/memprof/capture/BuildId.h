//===- BuildId.h - The note that tells builds apart -------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_CAPTURE_BUILDID_H
#define MEMPROF_TOOL_CAPTURE_BUILDID_H

#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <cstring>
#include <string_view>

namespace mprof {

/// The id's bytes in a PT_NOTE segment of this alignment. Empty if it has none.
inline std::string_view buildIdInNotes(std::string_view Notes,
                                       uint64_t SegmentAlignment) {
  constexpr uint32_t BuildIdType = 3;
  constexpr std::string_view Owner("GNU", sizeof "GNU");
  const uint64_t Alignment = SegmentAlignment == 8 ? 8 : 4;
  struct {
    uint32_t NameBytes, ValueBytes, Type;
  } Note;
  while (Notes.size() >= sizeof Note) {
    std::memcpy(&Note, Notes.data(), sizeof Note);
    const uint64_t Start =
        llvm::alignTo(sizeof Note + Note.NameBytes, Alignment);
    if (Start + Note.ValueBytes > Notes.size())
      break;
    if (Note.Type == BuildIdType &&
        Notes.substr(sizeof Note, Note.NameBytes) == Owner)
      return Notes.substr(Start, Note.ValueBytes);
    Notes.remove_prefix(std::min<uint64_t>(
        llvm::alignTo(Start + Note.ValueBytes, Alignment), Notes.size()));
  }
  return "";
}

} // namespace mprof

#endif // MEMPROF_TOOL_CAPTURE_BUILDID_H
