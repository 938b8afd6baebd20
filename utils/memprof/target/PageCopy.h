//===- PageCopy.h - Copies a process's pages, fast --------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_TARGET_PAGECOPY_H
#define MEMPROF_TOOL_TARGET_PAGECOPY_H

#include "target/Target.h"

namespace mprof {

/// Whole pages, and where to read them.
struct PageSource : AddressRange {
  int File = -1; ///< /proc/PID/mem, a mapped file or a core.
  uint64_t FileOffset = 0;
  /// Try process_vm_readv first. It is twice as fast, but makes the process
  /// copy a page that it shares since a fork, and waits for a userfaultfd.
  bool IsDirect = false;
};

/// Adds those of `Pages` that have data in `File`, where they start at
/// `Offset`.
void addFilePages(std::vector<PageSource> &Sources, AddressRange Pages,
                  int File, uint64_t Offset);

struct CopiedPages {
  std::unique_ptr<MemoryImage> Image;
  uint64_t UnreadBytes = 0; ///< They are zeros in the image.
};

/// `Sources` are by address, and disjoint. The direct ones are `Thread`'s.
CopiedPages copyPages(std::span<const PageSource> Sources, uint32_t Thread = 0);

} // namespace mprof

#endif // MEMPROF_TOOL_TARGET_PAGECOPY_H
