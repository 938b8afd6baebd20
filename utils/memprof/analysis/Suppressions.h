//===- Suppressions.h - LeakSanitizer's suppression files -------*- C++ -*-===//
//
// Each line is `leak:PATTERN`. A pattern matches part of a frame's function,
// file or module; `*` is any text, and `^` and `$` tie it to the start and the
// end.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_ANALYSIS_SUPPRESSIONS_H
#define MEMPROF_TOOL_ANALYSIS_SUPPRESSIONS_H

#include "model/Profile.h"

namespace mprof {

struct Suppression {
  std::string Pattern;

  bool matches(std::string_view Text) const;
};

/// Throws a Failure that names `Path` and the line.
std::vector<Suppression> parseSuppressions(std::string_view Bytes,
                                           const std::string &Path);

/// The rules of all the files, in order.
std::vector<Suppression>
readSuppressions(const std::vector<std::string> &Paths);

inline constexpr uint32_t NotSuppressed = UINT32_MAX;

/// For each stack, the first rule that matches any of its frames. It looks for
/// source files with relative names, to learn their absolute paths.
std::vector<uint32_t> matchStacks(const Profile &P,
                                  const std::vector<Suppression> &Rules);

} // namespace mprof

#endif // MEMPROF_TOOL_ANALYSIS_SUPPRESSIONS_H
