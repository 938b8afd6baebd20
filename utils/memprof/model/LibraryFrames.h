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

/// `libc.so.6` for a frame in `/lib/libc.so.6`. Empty if it is not known.
inline std::string_view libraryNameOf(const Location &Where) {
  return Where.Module.substr(Where.Module.rfind('/') + 1);
}

/// Whether it is known to be in a module other than libc and the C++ library.
bool isInOtherLibrary(const Location &Where);

/// Whether the stack has a frame of rebuilt code.
bool hasRebuiltFrame(const Profile &P, StackId Stack);
bool hasRebuiltFrame(const Profile &P);

/// The outermost of the frames that end the stack and were not rebuilt, as
/// `parse` in `add_token < parse < main`. Zero if there are none.
FunctionId plainCalleeOf(const Profile &P, StackId Stack);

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
