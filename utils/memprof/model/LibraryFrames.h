//===- LibraryFrames.h - Telling the user's code apart ----------*- C++ -*-===//
//
// A library frame is one in code that was not rebuilt, in a system header, or
// in the standard library's namespaces.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_MODEL_LIBRARYFRAMES_H
#define MEMPROF_TOOL_MODEL_LIBRARYFRAMES_H

#include "model/Profile.h"

namespace mprof {

bool isLibraryFrame(const Profile &P, const Location &Where);

/// A profile's stacks, rewritten.
struct StackTree {
  std::vector<StackNode> Nodes; ///< Shaped like Profile::Stacks.
  std::vector<StackId> NodeOf;  ///< For each of the profile's stacks.
};

/// Drops the frames whose location is set in `IsDropped`. A stack that has no
/// others stays whole.
StackTree dropFrames(const Profile &P, const std::vector<bool> &IsDropped);

/// For each location, whether it is a library frame.
std::vector<bool> findLibraryFrames(const Profile &P);

inline StackTree foldLibraryFrames(const Profile &P) {
  return dropFrames(P, findLibraryFrames(P));
}

} // namespace mprof

#endif // MEMPROF_TOOL_MODEL_LIBRARYFRAMES_H
