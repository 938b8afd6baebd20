//===- Files.h - How commands read and write --------------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_COMMANDS_FILES_H
#define MEMPROF_TOOL_COMMANDS_FILES_H

#include "model/Profile.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace mprof {

/// Reads the profiles and, if there are several, merges them. A folder stands
/// for the profiles in it.
Profile loadProfiles(const std::vector<std::string> &Paths);

/// The paths that a shell glob matches, sorted.
std::vector<std::string> expandGlob(const std::string &Glob);
/// A glob that matches only `Text`.
std::string escapeGlob(std::string_view Text);

/// `-` is standard output. A regular file is replaced only once all of the new
/// one is written.
void writeOutput(const std::string &Path,
                 llvm::function_ref<void(llvm::raw_ostream &)> Write);

/// Prints `memprof: Text` on standard error.
void printNote(std::string_view Text);

} // namespace mprof

#endif // MEMPROF_TOOL_COMMANDS_FILES_H
