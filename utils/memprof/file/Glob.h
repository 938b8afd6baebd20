//===- Glob.h - Finds files by a shell glob ---------------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_FILE_GLOB_H
#define MEMPROF_TOOL_FILE_GLOB_H

#include <string>
#include <string_view>
#include <vector>

namespace mprof {

/// The paths that a shell glob matches, sorted.
std::vector<std::string> expandGlob(const std::string &Glob);
/// A glob that matches only `Text`.
std::string escapeGlob(std::string_view Text);

} // namespace mprof

#endif // MEMPROF_TOOL_FILE_GLOB_H
