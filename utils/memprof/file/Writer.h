//===- Writer.h - Writes a profile file -------------------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_FILE_WRITER_H
#define MEMPROF_TOOL_FILE_WRITER_H

#include "model/Profile.h"

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace mprof {

/// Reading the result gives the same figures.
void writeProfile(const Profile &P, llvm::raw_ostream &Out);

} // namespace mprof

#endif // MEMPROF_TOOL_FILE_WRITER_H
