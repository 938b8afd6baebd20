//===- Pools.h - What -fmemprof-pools becomes -------------------*- C++ -*-===//
//
// The plugin reads the files and reports their faults. The wrapper only makes
// them inputs that build tools and compiler caches know of.
//
//===----------------------------------------------------------------------===//

#ifndef MPROF_WRAPPER_POOLS_H
#define MPROF_WRAPPER_POOLS_H

#include "Arguments.h"

namespace mprof::wrapper {

/// Clang's arguments for these files, or names of files that MemProf ships.
Words argumentsForPools(const Words &Names, const std::string &LibDir);

/// Ends the preprocessed text in \p Output with two line markers for each file.
/// ccache's direct mode watches the file that the first names, and its other
/// mode hashes the digest in the second.
void appendMarkersForPools(const Words &Names, const std::string &LibDir,
                           const std::string &Output);

} // namespace mprof::wrapper

#endif // MPROF_WRAPPER_POOLS_H
