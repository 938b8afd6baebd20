//===- Descriptors.h - The constant data that describes calls ---*- C++ -*-===//
//
// Each function gets one array of 32-bit words that holds its abi::Sites, and
// the abi::Frames and abi::Functions that they share. For a call in `inner`,
// which was inlined into `outer`:
//
//   words 0-1   Function  {"outer", "a.c"}
//         2-5   Frame     {In = word 0, Line, no Caller, Hint}
//         6-7   Function  {"inner", "a.c"}
//         8-12  Site      {In = word 6, Line, Caller = word 2, Hint, Callee}
//
// Every call has one, so they are kept small. References are offsets, names
// stay mangled, which is several times shorter, and the array is in its
// function's comdat, so the linker drops it with a duplicate function.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_DESCRIPTORS_H
#define MEMPROF_PASS_DESCRIPTORS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace llvm {
class CallBase;
class Constant;
class DIFile;
class Function;
class Module;
} // namespace llvm

namespace mprof::pass {

class CallSelector;
class HintEmitter;
struct SelectedCalls;

using SiteMap = llvm::DenseMap<const llvm::CallBase *, llvm::Constant *>;

class DescriptorEmitter {
public:
  DescriptorEmitter(llvm::Module &M, HintEmitter &Hints,
                    const CallSelector &Selector);

  /// Returns the address of the abi::Site of each call that needs one.
  SiteMap emit(llvm::Function &F, const SelectedCalls &Selected);

private:
  class Table;

  llvm::Constant *text(llvm::StringRef Text);
  llvm::Constant *functionName(llvm::StringRef Symbol);
  llvm::Constant *fileName(const llvm::DIFile *File);
  llvm::Constant *calleeName(const llvm::CallBase &Call);

  llvm::Module &M;
  HintEmitter &Hints;
  const CallSelector &Selector;
  llvm::StringMap<llvm::Constant *> Texts, FunctionNames;
  llvm::DenseMap<const llvm::DIFile *, llvm::Constant *> FileNames;
};

/// Whether the linker will optimise the module again.
bool isForLinkTimeOptimisation(const llvm::Module &M);

} // namespace mprof::pass

#endif // MEMPROF_PASS_DESCRIPTORS_H
