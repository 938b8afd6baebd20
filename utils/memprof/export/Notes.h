//===- Notes.h - What a reader should know of the figures -------*- C++ -*-===//

#ifndef MEMPROF_TOOL_EXPORT_NOTES_H
#define MEMPROF_TOOL_EXPORT_NOTES_H

#include "model/Profile.h"

#include <span>

namespace mprof {

/// What a reader must know to trust the figures: that they are estimates, that
/// the peak is a sum, and what the profile lacks.
struct Caveat {
  std::string Text;
  bool IsWarning = false;
  bool IsOfPeak = false; ///< It does not bear on a scan.
};
/// `Shown` are the allocators that the figures are of; none, if all are listed.
std::vector<Caveat> caveatsOf(const Profile &P,
                              std::span<const AllocatorId> Shown = {});

/// Why a version 1 arena's peak cannot be trusted.
inline constexpr char NoOwnPeak[] =
    "a version 1 profile has what an arena held when the heap peaked, which "
    "may be less than its own peak";

/// Why a list of these allocators has no total. Empty for the heap alone.
std::string whyNoTotal(const Profile &P);

/// Printable sentences: the caveats that are not warnings, and the state of the
/// run. There are none for one exact and finished run.
std::vector<std::string> runNotes(const Profile &P,
                                  std::span<const AllocatorId> Shown = {});

/// The same, which allocator is shown unless it is the heap, and the warnings.
std::vector<std::string> exportNotes(const Profile &P, AllocatorId Allocator);

} // namespace mprof

#endif // MEMPROF_TOOL_EXPORT_NOTES_H
