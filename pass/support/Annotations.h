//===- Annotations.h - Reading llvm.global.annotations ----------*- C++ -*-===//

#ifndef MEMPROF_PASS_ANNOTATIONS_H
#define MEMPROF_PASS_ANNOTATIONS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace llvm {
class Constant;
class Module;
} // namespace llvm

namespace mprof::pass {

/// One `__attribute__((annotate(Text)))` on a function or a global variable.
struct GlobalAnnotation {
  llvm::Constant *Entry;
  llvm::Constant *Target; ///< Null when the entry has another form.
  llvm::StringRef Text;   ///< It may hold NULs.
};

std::vector<GlobalAnnotation> annotationsIn(llvm::Module &M);

/// Hands `Read` the annotations that start with `Prefix`, and erases them.
void takeAnnotations(
    llvm::Module &M, llvm::StringRef Prefix,
    llvm::function_ref<void(llvm::Constant &Target, llvm::StringRef Text)>
        Read);

} // namespace mprof::pass

#endif // MEMPROF_PASS_ANNOTATIONS_H
