//===- Transfers.h - Writes and reads that a stop cut short -----*- C++ -*-===//
//
// A stop ends a blocking write to a pipe, a socket or a terminal with the bytes
// so far, as it does a `recv` with MSG_WAITALL. The kernel cannot restart that.
// So the thread is sent to a few instructions of the runtime, which make the
// same call for the rest and return the sum. They need nothing more of the
// tool, which may thus be killed. Only x86-64 has a register to return by.
//
// Call these from the tracer, for a thread that is stopped.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_TOOL_TARGET_TRANSFERS_H
#define MEMPROF_TOOL_TARGET_TRANSFERS_H

#include <cstdint>

namespace mprof {

bool hasCutTransfer(uint32_t Thread);

/// `Code` is anchor::Anchor::AfterTransfer. If the stack has no room, the call
/// stays short.
void finishCutTransfer(uint32_t Thread, uint64_t Code);

} // namespace mprof

#endif // MEMPROF_TOOL_TARGET_TRANSFERS_H
