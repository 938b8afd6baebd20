//===- Annotations.h - Reading llvm.global.annotations ----------*- C++ -*-===//

#ifndef MEMPROF_PASS_ANNOTATIONS_H
#define MEMPROF_PASS_ANNOTATIONS_H

#include "llvm/ADT/ArrayRef.h"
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

/// Leaves the module, which must have annotations, with only these entries.
void keepOnlyAnnotations(llvm::Module &M,
                         llvm::ArrayRef<llvm::Constant *> Entries);

} // namespace mprof::pass

#endif // MEMPROF_PASS_ANNOTATIONS_H
