//===- Prepare.cpp - Keeps names and calls through optimisation -----------===//

#include "Passes.h"
#include "hints/Hints.h"
#include "instrument/AllocatorUses.h"
#include "instrument/NamedPools.h"
#include "instrument/ReplacedNew.h"
#include "instrument/Shapes.h"
#include "support/Annotations.h"
#include "support/Attributes.h"
#include "support/KnownCallees.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace mprof::pass {
namespace {

/// Without -g a subprogram has only a bare name, and once it is inlined there
/// is no function left to ask.
void noteLinkageName(Function &F) {
  DISubprogram *Subprogram = F.getSubprogram();
  if (Subprogram && Subprogram->getLinkageName().empty() &&
      F.getName().starts_with("_Z"))
    Subprogram->replaceLinkageName(MDString::get(F.getContext(), F.getName()));
}

/// The optimiser makes one call of `c ? new A : new B` when the sizes are
/// equal. That call would have line 0, no inlined frames and no hint.
void keepCallsApart(Function &F) {
  const Attribute KeptApart =
      Attribute::get(F.getContext(), KeptApartAttribute);
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || Call->cannotMerge() || neverAllocates(*Call))
      continue;
    Call->addFnAttr(Attribute::NoMerge);
    Call->addFnAttr(KeptApart);
  }
}

/// DataFlowSanitizer renames the functions that it takes to be built with it,
/// and the runtime's are not.
void keepApiName(Function &F) {
  if (F.isDeclaration() && F.hasFnAttribute(DataFlowAttribute) &&
      F.getName().starts_with("memprof_"))
    F.addFnAttr(Attribute::DisableSanitizerInstrumentation);
}

/// Acts on MEMPROF_NO_INSTRUMENT.
void markSkippedFunctions(Module &M) {
  for (const GlobalAnnotation &Annotation : annotationsIn(M))
    if (Annotation.Text == "mprof.skip")
      if (auto *F = dyn_cast<Function>(Annotation.Target))
        F->addFnAttr(SkipAttribute);
}

} // namespace

void prepareModule(Module &M) {
  for (Function &F : M)
    noteLinkageName(F);
  markSkippedFunctions(M);
  NamedPools Pools = takePoolFunctions(M);
  keepShapes(M);
  if (isLeftAlone(M)) {
    Pools.clear();
    forgetShapes(M);
  }
  locatePoolFunctions(Pools);
  attachHints(M);
  addPoolNotes(M, Pools);
  for (Function &F : M) {
    keepApiName(F);
    prepareAllocator(F);
    prepareReplacedOperator(F);
    if (!F.hasOptNone())
      keepCallsApart(F);
  }
}

} // namespace mprof::pass
