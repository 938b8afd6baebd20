//===- Output.h - Writes a file whole or not at all -------------*- C++ -*-===//

#ifndef MEMPROF_TOOL_FILE_OUTPUT_H
#define MEMPROF_TOOL_FILE_OUTPUT_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <string>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace mprof {

/// `-` is standard output. A regular file is replaced only once all of the new
/// one is written.
void writeOutput(const std::string &Path,
                 llvm::function_ref<void(llvm::raw_ostream &)> Write);

/// Whether writing to `Path` would destroy a profile, even one that this
/// version cannot read.
bool wouldReplaceProfile(const std::string &Path);
/// Throws a Failure if it would.
void refuseToReplaceProfile(const std::string &Path);

/// Whether writing to `Path` would replace a file that is yet to be made at
/// `Future`, in place of any link there.
bool wouldReplace(const std::string &Path, const std::string &Future);

} // namespace mprof

#endif // MEMPROF_TOOL_FILE_OUTPUT_H
