//===- PageCopy.h - Copies a process's pages, fast --------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_TARGET_PAGECOPY_H
#define MEMPROF_TOOL_TARGET_PAGECOPY_H

#include "target/LiveMemory.h"

namespace mprof {

/// Whole pages, and where to read them.
struct PageSource : AddressRange {
  /// process_vm_readv is the fastest, but makes the process copy a page that it
  /// shares since a fork, and waits for a userfaultfd whose reader is stopped.
  bool IsExclusive = false;
  int File = -1; ///< Read in place of the process, if there is one.
  uint64_t FileOffset = 0;
};

struct CopiedPages {
  std::unique_ptr<MemoryImage> Image;
  uint64_t UnreadBytes = 0; ///< They are zeros in the image.
};

/// `Sources` are by address, and disjoint.
CopiedPages copyPages(const LiveMemory &From,
                      std::span<const PageSource> Sources);

} // namespace mprof

#endif // MEMPROF_TOOL_TARGET_PAGECOPY_H
