//===- BlindnessCheck.h - Whether malloc reaches the runtime ----*- C++ -*-===//

#ifndef MEMPROF_RUNTIME_ENTRY_BLINDNESSCHECK_H
#define MEMPROF_RUNTIME_ENTRY_BLINDNESSCHECK_H

namespace mprof::rt {

/// If the program's allocations pass the runtime by, names the cause and the
/// cure, and returns false.
bool canSeeAllocations();

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_ENTRY_BLINDNESSCHECK_H
