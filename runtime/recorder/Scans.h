//===- Scans.h - When the process asks for a scan ---------------*- C++ -*-===//
//
// A size or a peak is a mark on the heap's live bytes, which only slow paths
// look at. A peak ends with a free, and no free at a peak is quick. So a scan
// before each such free that finds the heap a tenth larger than at the last
// leaves one within a tenth of the final peak.
//
// Call these with no lock held, and while the block table has every live block.
// They keep `errno`, and do nothing while the runtime is busy.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_RUNTIME_RECORDER_SCANS_H
#define MEMPROF_RUNTIME_RECORDER_SCANS_H

#include "system/LiveFrames.h"

namespace mprof::rt {

/// Comes after the heap's Level has started, in a forked child too.
void startScanMarks();

MEMPROF_LOCAL inline bool HasScanMarks;

/// Returns `Block`, which it keeps on the stack meanwhile.
const void *checkScanMarks(const void *Block, desk::Moment At);

MEMPROF_INLINE void *scanAfterAllocation(void *Block) {
  if (loadRelaxed(HasScanMarks)) [[unlikely]]
    return const_cast<void *>(checkScanMarks(Block, desk::Moment::Growth));
  return Block;
}

MEMPROF_INLINE void scanBeforeFree(const void *Block) {
  if (loadRelaxed(HasScanMarks)) [[unlikely]]
    checkScanMarks(Block, desk::Moment::Peak);
}

/// These two are async-signal-safe, and do nothing in the child of a `vfork`.
void scanBeforeExec(const LiveFrames &Live);
/// `ExitHandler` is as for LiveFrames::deadInExit, or null.
void scanAtEnd(const LiveFrames &Live, const void *ExitHandler = nullptr);

/// Returns an errno value.
int scanNow(const char *Name, const LiveFrames &Live);

} // namespace mprof::rt

#endif // MEMPROF_RUNTIME_RECORDER_SCANS_H
