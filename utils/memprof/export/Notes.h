//===- Notes.h - What a reader should know of the figures -------*- C++ -*-===//

#ifndef MEMPROF_TOOL_EXPORT_NOTES_H
#define MEMPROF_TOOL_EXPORT_NOTES_H

#include "model/Profile.h"

namespace mprof {

/// What a reader must know to trust the figures: that they are estimates, that
/// the peak is a sum, and what the profile lacks.
struct Caveat {
  std::string Text;
  bool IsWarning = false;
};
std::vector<Caveat> caveatsOf(const Profile &P);

/// Printable sentences: the caveats that are not warnings, and the state of the
/// run. There are none for one exact and finished run.
std::vector<std::string> runNotes(const Profile &P);

/// The same, which allocator is shown unless it is the heap, and the warnings.
std::vector<std::string> exportNotes(const Profile &P, AllocatorId Allocator);

} // namespace mprof

#endif // MEMPROF_TOOL_EXPORT_NOTES_H
