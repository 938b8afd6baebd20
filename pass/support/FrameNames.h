//===- FrameNames.h - The names of functions and files ----------*- C++ -*-===//

#ifndef MEMPROF_PASS_FRAMENAMES_H
#define MEMPROF_PASS_FRAMENAMES_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace llvm {
class DIFile;
} // namespace llvm

namespace mprof::pass {

/// One linker name for all the symbols of a source function: clones lose their
/// suffix, and the variants of a constructor or destructor become one.
std::string sourceFunctionName(llvm::StringRef Symbol);

bool isThunk(llvm::StringRef Symbol);

/// Thunks, allocation functions and the runtime's own are not frames.
bool isHiddenFunction(llvm::StringRef Symbol, llvm::StringRef BareName);

/// The path as the compiler was given it.
std::string sourceFileName(const llvm::DIFile &File,
                           llvm::StringRef CompilationDirectory);

} // namespace mprof::pass

#endif // MEMPROF_PASS_FRAMENAMES_H
