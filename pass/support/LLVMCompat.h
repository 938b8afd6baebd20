//===- LLVMCompat.h - What differs between LLVM 19 and 22 -------*- C++ -*-===//

#ifndef MEMPROF_PASS_LLVMCOMPAT_H
#define MEMPROF_PASS_LLVMCOMPAT_H

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/InstrTypes.h"

#if LLVM_VERSION_MAJOR >= 22
#define MEMPROF_PASS_PLUGIN_HEADER "llvm/Plugins/PassPlugin.h"
#else
#define MEMPROF_PASS_PLUGIN_HEADER "llvm/Passes/PassPlugin.h"
#endif

namespace mprof::pass {

/// CallBase::addRetAttrs, which LLVM 19 lacks.
inline void copyReturnAttributes(const llvm::CallBase &From,
                                 llvm::CallBase &To) {
  for (llvm::Attribute Attribute : From.getAttributes().getRetAttrs())
    To.addRetAttr(Attribute);
}

/// Says that the callee lets no one reach memory through this argument later.
inline void setNotCaptured(llvm::CallBase &Call, unsigned Argument) {
#if LLVM_VERSION_MAJOR >= 21
  Call.addParamAttr(
      Argument, llvm::Attribute::getWithCaptureInfo(Call.getContext(),
                                                    llvm::CaptureInfo::none()));
#else
  Call.addParamAttr(Argument, llvm::Attribute::NoCapture);
#endif
}

/// Whether `F` is built with -fsanitize=alloc-token, which LLVM 22 added.
inline bool usesAllocTokens([[maybe_unused]] const llvm::Function &F) {
#if LLVM_VERSION_MAJOR >= 22
  return F.hasFnAttribute(llvm::Attribute::SanitizeAllocToken);
#else
  return false;
#endif
}

} // namespace mprof::pass

#endif // MEMPROF_PASS_LLVMCOMPAT_H
