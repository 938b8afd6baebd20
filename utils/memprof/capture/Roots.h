//===- Roots.h - The memory that keeps blocks alive -------------*- C++ -*-===//
//
// All of the image is a root, unless it is known to be a block, an allocator's,
// MemProf's, or a dead part of a stack. So what is not understood can hide a
// leak, but never make one up.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_CAPTURE_ROOTS_H
#define MEMPROF_TOOL_CAPTURE_ROOTS_H

#include "capture/ProcessLayout.h"

namespace mprof {

/// `Of` has its snapshot, blocks and memory.
std::vector<RootRange> findRoots(const ProcessLayout &Layout,
                                 const Capture &Of);

} // namespace mprof

#endif // MEMPROF_TOOL_CAPTURE_ROOTS_H
