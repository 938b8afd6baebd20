//===- Remarks.h - What the compiler says of each site ----------*- C++ -*-===//
//
// -Rpass=mprof names the type of each site, and -Rpass-missed=mprof says why a
// site has none.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_REMARKS_H
#define MEMPROF_PASS_REMARKS_H

#include "hints/HintMarks.h"

#include "llvm/ADT/ArrayRef.h"

namespace mprof::pass {

void explainUntyped(const llvm::CallBase &Call, llvm::StringRef Why);

/// Says "has type" only where that is certain, and else what it depends on. All
/// calls of the module must have their marks.
void explainTyped(llvm::ArrayRef<llvm::CallBase *> Calls, HintMarks &Marks);

} // namespace mprof::pass

#endif // MEMPROF_PASS_REMARKS_H
