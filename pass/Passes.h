//===- Passes.h - What the plugin does to a module --------------*- C++ -*-===//

#ifndef MEMPROF_PASS_PASSES_H
#define MEMPROF_PASS_PASSES_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
} // namespace llvm

namespace mprof::pass {

/// Runs first: keeps what the optimiser would lose about the source's calls.
void prepareModule(llvm::Module &M);

/// Runs last: rewrites allocations and adds the shadow stack, at most once.
void instrumentModule(llvm::Module &M);

/// On a function that must stay as it is.
inline constexpr llvm::StringLiteral SkipAttribute = "mprof-skip";

/// On a call whose `nomerge` is ours, and may go once the call has its site.
inline constexpr llvm::StringLiteral KeptApartAttribute = "mprof-kept-apart";

} // namespace mprof::pass

#endif // MEMPROF_PASS_PASSES_H
