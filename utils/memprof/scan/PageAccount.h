//===- PageAccount.h - What the resident pages are used for -----*- C++ -*-===//

#ifndef MEMPROF_TOOL_SCAN_PAGEACCOUNT_H
#define MEMPROF_TOOL_SCAN_PAGEACCOUNT_H

#include "capture/Capture.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace mprof {

/// Calls `Pins` with a block's index and its share of a page's free bytes.
/// `From` must have an `Rss`.
MemoryAccount accountForPages(const Capture &From,
                              llvm::function_ref<void(size_t, uint64_t)> Pins);

} // namespace mprof

#endif // MEMPROF_TOOL_SCAN_PAGEACCOUNT_H
