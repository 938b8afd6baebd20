//===- Mappings.h - What the program maps -----------------------*- C++ -*-===//
//
// Mappings are few and dear, so all are recorded at any sampling rate but 0.
// Each is told of after the kernel has acted. These run inside a BusyScope.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_RECORDER_MAPPINGS_H
#define MEMPROF_RUNTIME_RECORDER_MAPPINGS_H

#include <stddef.h>
#include <stdint.h>

namespace mprof::rt {

/// Comes before the rest. A garbage collector may map memory while it has the
/// other threads stopped, one of them with a lock of the runtime's. Then this
/// returns false, and the mapping goes uncounted.
bool canCountMappings();

/// Warns if that has happened.
void warnOfMissedMappings();

/// Read this before unmapping. By the time that the kernel returns, another
/// thread may have been given the same addresses, and its mapping must stay.
uint64_t mappingsSoFar();

/// `Kind` is a value of format::MappingLabel, or null if it is not known.
/// `IsDirect`: the call on top of the shadow stack is the one that maps.
void countMapping(const void *Start, size_t Bytes, const char *Kind,
                  bool IsDirect, const void *Caller);

/// Frees what the first `Earlier` mappings have on those pages.
void countUnmapping(const void *Start, size_t Bytes, uint64_t Earlier);

/// The kind of the mapping at `Address`, or null.
const char *kindOfMapping(const void *Address);

/// For anchor::Anchor::Mappings.
const void *mappingsHead();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_RECORDER_MAPPINGS_H
