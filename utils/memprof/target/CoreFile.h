//===- CoreFile.h - What a core file's headers and notes say ----*- C++ -*-===//

#ifndef MEMPROF_TOOL_TARGET_COREFILE_H
#define MEMPROF_TOOL_TARGET_COREFILE_H

#include "file/InputFile.h"
#include "target/Target.h"

namespace mprof {

struct CoreArea : MemoryArea {
  /// The core should have this much from the area's start, at `CoreOffset`.
  uint64_t DumpedBytes = 0, CoreOffset = 0;
  uint64_t PresentBytes = 0; ///< Less than that, in a core that was cut short.
  bool HasSegment = true;    ///< Without one, its protection is not known.
};

/// Addresses and sizes are multiples of 4 KiB. No offset overflows with its
/// size, and the areas' PresentBytes are in the file.
struct CoreFile {
  uint32_t Pid = 0;
  uint64_t PageBytes = 4096;
  std::vector<CoreArea> Areas;        ///< By address, and disjoint.
  std::vector<StoppedThread> Threads; ///< At least one.
  bool NamesFiles = false;
};

/// Reads the kernel's or gdb's. Throws a Failure that says what else it is.
CoreFile readCoreFile(const InputFile &File);

} // namespace mprof

#endif // MEMPROF_TOOL_TARGET_COREFILE_H
