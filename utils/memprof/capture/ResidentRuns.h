//===- ResidentRuns.h - What each resident page is held for -----*- C++ -*-===//

#ifndef MEMPROF_TOOL_CAPTURE_RESIDENTRUNS_H
#define MEMPROF_TOOL_CAPTURE_RESIDENTRUNS_H

#include "capture/ProcessLayout.h"

namespace mprof {

/// `Pages` are the resident ones, by address. `WordAt` reads the process's
/// memory, or the copy of it.
std::vector<ResidentRun>
classifyResident(const ProcessLayout &Layout,
                 std::span<const AddressRange> Pages,
                 llvm::function_ref<uint64_t(uint64_t)> WordAt);

} // namespace mprof

#endif // MEMPROF_TOOL_CAPTURE_RESIDENTRUNS_H
