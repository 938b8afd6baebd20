//===- ShadowStack.h - Instruments one function's calls ---------*- C++ -*-===//
//
// The protocol is shown in abi.h. Every way out of a region stores the saved
// slot back, and every way back in from afar stores the slot above it, so one
// missed frame never adds up with the next.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_SHADOWSTACK_H
#define MEMPROF_PASS_SHADOWSTACK_H

#include "instrument/CallSelection.h"
#include "instrument/Descriptors.h"

namespace mprof::pass {

/// `ReleaseOnUnwind` adds cleanups for the exceptions that pass through `F`.
void instrumentCalls(llvm::Function &F, SelectedCalls Calls,
                     const SiteMap &Sites, bool ReleaseOnUnwind);

} // namespace mprof::pass

#endif // MEMPROF_PASS_SHADOWSTACK_H
