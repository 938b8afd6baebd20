//===- HintSources.h - Where the pass gets hints from -----------*- C++ -*-===//

#ifndef MEMPROF_PASS_HINTSOURCES_H
#define MEMPROF_PASS_HINTSOURCES_H

#include "encoding/HintEncoding.h"

#include "llvm/ADT/MapVector.h"

#include <optional>

namespace llvm {
class CallBase;
class Function;
class Module;
} // namespace llvm

namespace mprof::pass {

using CallsByFunction =
    llvm::MapVector<llvm::Function *, std::vector<SourceCall>>;

/// Reads and erases the front end's annotations. Every function that the front
/// end saw has an entry.
CallsByFunction takeAnnotations(llvm::Module &M);

/// The hint of a `new` from its `!heapallocsite`, for IR that the front end
/// did not see.
std::optional<Hint> hintFromDebugInfo(const llvm::CallBase &Call);

/// The hint of a call into the C or C++ library that allocates only text.
std::optional<Hint> hintOfLibraryFunction(llvm::StringRef Symbol);

/// The hint of a call that makes the buffer of a QString or its like.
std::optional<Hint> hintOfBufferMaker(llvm::StringRef Symbol);

/// The hint of the virtual calls in `Symbol`, if it is an inline function with
/// which a stream grows its buffer.
std::optional<Hint> hintInsideLibraryFunction(llvm::StringRef Symbol);

} // namespace mprof::pass

#endif // MEMPROF_PASS_HINTSOURCES_H
