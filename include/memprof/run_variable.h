//===- run_variable.h - What ties a run's processes together ----*- C++ -*-===//
//
// MEMPROF_RUN is `id:first pid:hash of the pattern:folder`. The first process's
// runtime sets it, or `memprof run` does. A descendant that was given another
// pattern in MEMPROF_OUTPUT starts a run of its own. Not for users.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUN_VARIABLE_H
#define MEMPROF_RUN_VARIABLE_H

#include "memprof/options.h"

#include <stdint.h>

#include <string_view>

namespace mprof::run {

inline constexpr const char *DefaultPattern = option::Output.Default;

/// FNV-1a.
constexpr uint64_t hashOfPattern(std::string_view Pattern) {
  uint64_t Hash = 0xcbf29ce484222325;
  for (const char C : Pattern)
    Hash = (Hash ^ static_cast<unsigned char>(C)) * 0x100000001b3;
  return Hash;
}

} // namespace mprof::run

#endif // MEMPROF_RUN_VARIABLE_H
