//===- Notes.h - What a reader should know of the figures -------*- C++ -*-===//

#ifndef MEMPROF_TOOL_EXPORT_NOTES_H
#define MEMPROF_TOOL_EXPORT_NOTES_H

#include "model/Profile.h"

namespace mprof {

/// Printable sentences: that figures are estimates, that the run had not
/// finished, and so on. There are none for one exact and finished run.
std::vector<std::string> runNotes(const Profile &P);

/// The same, which allocator is shown unless it is the heap, and the warnings.
std::vector<std::string> exportNotes(const Profile &P, AllocatorId Allocator);

} // namespace mprof

#endif // MEMPROF_TOOL_EXPORT_NOTES_H
