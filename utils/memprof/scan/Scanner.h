//===- Scanner.h - From a capture to a scan ---------------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_SCAN_SCANNER_H
#define MEMPROF_TOOL_SCAN_SCANNER_H

#include "capture/Capture.h"

namespace mprof {

/// The capture's snapshot, with one scan of that name.
Profile scanCapture(Capture From, std::string Name);

} // namespace mprof

#endif // MEMPROF_TOOL_SCAN_SCANNER_H
