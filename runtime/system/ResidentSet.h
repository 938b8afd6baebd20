//===- ResidentSet.h - The most memory that the process held ----*- C++ -*-===//
//
// `getrusage` is cheap, but its figure outlives an `exec`, and so starts at
// that of whatever ran the program. It is this program's once it has risen.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_SYSTEM_RESIDENTSET_H
#define MEMPROF_RUNTIME_SYSTEM_RESIDENTSET_H

#include <stdint.h>

namespace mprof::rt {

/// Runs as each process starts.
void noteInheritedResidentSet();

/// In bytes, or zero where it is not known. Opens no file.
uint64_t largestResidentSetIfRisen();

/// The same, but asks /proc if need be.
uint64_t largestResidentSet();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_SYSTEM_RESIDENTSET_H
