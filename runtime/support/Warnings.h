//===- Warnings.h - Saying what went wrong ----------------------*- C++ -*-===//
//
// The runtime never stops the program. It says a thing once, and carries on.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_SUPPORT_WARNINGS_H
#define MEMPROF_RUNTIME_SUPPORT_WARNINGS_H

#include "support/Text.h"

#include <algorithm>

namespace mprof::format {
struct Header;
} // namespace mprof::format

namespace mprof::rt {

/// Remembers which file is stderr. A daemon may later use its number for data.
void noteStderr();
bool hasOriginalStderr();

/// Writes the warnings so far, and those to come, into a profile or null.
void keepWarningsIn(format::Header *Header);

enum class Severity { Quiet, Aloud, Loss };

void printLine(std::string_view Line);
void addWarning(std::string_view Line, Severity Level);

/// As much of a path as leaves a line room for the reason after it.
inline std::string_view startOfPath(std::string_view Path) {
  return {Path.data(), std::min<size_t>(Path.size(), 768)};
}

/// One line on stderr.
template <class... Parts> void say(Parts... Part) {
  char Buffer[1024];
  printLine((Text(Buffer) << ... << Part).view());
}

/// One line in the profile.
template <class... Parts> void warn(Parts... Part) {
  char Buffer[512];
  addWarning((Text(Buffer) << ... << Part).view(), Severity::Quiet);
}

/// One line in both.
template <class... Parts> void warnAloud(Parts... Part) {
  char Buffer[1024];
  addWarning((Text(Buffer) << ... << Part).view(), Severity::Aloud);
}

/// The same, and the profile is marked so that no check passes on it.
template <class... Parts> void warnOfLoss(Parts... Part) {
  char Buffer[1024];
  addWarning((Text(Buffer) << ... << Part).view(), Severity::Loss);
}

void warnOfNoMemory();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SUPPORT_WARNINGS_H
