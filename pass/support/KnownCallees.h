//===- KnownCallees.h - What is known of library functions ------*- C++ -*-===//

#ifndef MEMPROF_PASS_KNOWNCALLEES_H
#define MEMPROF_PASS_KNOWNCALLEES_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class CallBase;
class Function;
} // namespace llvm

namespace mprof::pass {

/// The function that `Call` names, through aliases. Null for an indirect call.
llvm::Function *calleeOf(const llvm::CallBase &Call);

/// Whether the call's attributes or its callee's name rule an allocation out.
bool neverAllocates(const llvm::CallBase &Call);

/// `malloc`, its kin, and any `operator new`: stacks leave these out.
bool isAllocatorName(llvm::StringRef Name);

/// A function of the C or C++ library, which will not jump back to its caller.
bool isLibraryFunction(const llvm::Function &F);

/// Whether the call is the `mmap` of an allocator that is itself being rebuilt.
/// The runtime takes a mapping for the program's if its site names `mmap`, or
/// no callee.
bool isMappingForAllocator(const llvm::CallBase &Call);

/// Whether the call is a standard container's path for when it is full.
bool growsContainer(const llvm::CallBase &Call);

/// Whether the call continues on another machine stack.
bool switchesFibers(const llvm::CallBase &Call);

/// `setjmp`, `vfork` and the like.
bool returnsTwice(const llvm::CallBase &Call);

} // namespace mprof::pass

#endif // MEMPROF_PASS_KNOWNCALLEES_H
