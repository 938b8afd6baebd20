//===- Attributes.h - The IR attributes that are ours -----------*- C++ -*-===//

#ifndef MEMPROF_PASS_ATTRIBUTES_H
#define MEMPROF_PASS_ATTRIBUTES_H

#include "llvm/ADT/StringRef.h"

namespace mprof::pass {

/// On a function that must stay as it is.
inline constexpr llvm::StringLiteral SkipAttribute = "mprof-skip";

/// On a call whose `nomerge` is ours, and may go once the call has its site.
inline constexpr llvm::StringLiteral KeptApartAttribute = "mprof-kept-apart";

/// On a call that stands for the function which makes it, so that stacks end at
/// that function's caller.
inline constexpr llvm::StringLiteral HidesFrameAttribute = "mprof-hides-frame";

/// On a call of the runtime that counts no block, and so needs no frame.
inline constexpr llvm::StringLiteral NoBlockAttribute = "mprof-no-block";

/// On every function under -fsanitize=dataflow. That sanitizer has no attribute
/// of its own, so the front end adds this one.
inline constexpr llvm::StringLiteral DataFlowAttribute = "mprof-dataflow";

} // namespace mprof::pass

#endif // MEMPROF_PASS_ATTRIBUTES_H
