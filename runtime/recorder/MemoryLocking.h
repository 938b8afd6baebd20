//===- MemoryLocking.h - mlockall, without the runtime's memory -*- C++ -*-===//
//
// The kernel refuses to lock a process whose address space is over the limit,
// usually 8 MiB, and the profile's mapping alone is. So the runtime's own
// mappings are left out, and the whole limit stays the program's.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_RECORDER_MEMORYLOCKING_H
#define MEMPROF_RUNTIME_RECORDER_MEMORYLOCKING_H

namespace mprof::rt {

/// Takes the flags of `mlockall`, and returns what `systemCall` does.
long lockProgramsMemory(int Flags);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_RECORDER_MEMORYLOCKING_H
