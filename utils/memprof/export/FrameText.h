//===- FrameText.h - Frames as the exports spell them -----------*- C++ -*-===//
//
// All of the text is `printable`.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_EXPORT_FRAMETEXT_H
#define MEMPROF_TOOL_EXPORT_FRAMETEXT_H

#include "model/Profile.h"

namespace mprof {

/// Stands in for an empty stack, whose bytes viewers would leave out.
inline constexpr LocationId NoStack = 0;

/// The frames, innermost first, and never none.
std::vector<LocationId> exportedFrames(const Profile &P, StackId Stack);

/// A profile has no code addresses. This is for formats that demand one.
constexpr uint64_t inventedAddress(LocationId Id) {
  return 0x1000 + uint64_t{Id} * 0x10;
}

std::string functionText(const Profile &P, FunctionId Id);

/// `load(int) (app.cpp:12)`.
std::string frameText(const Profile &P, LocationId Id);

/// `[geo::Point]`, for formats that can show a type only as one more frame.
std::string typeFrameText(const Type &T);

/// Spells a character that a format reserves as `\xNN`.
std::string escapeCharacter(std::string_view Text, char Reserved);

} // namespace mprof

#endif // MEMPROF_TOOL_EXPORT_FRAMETEXT_H
