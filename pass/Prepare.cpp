//===- Prepare.cpp - Keeps names and calls through optimisation -----------===//

#include "Passes.h"
#include "hints/Hints.h"
#include "instrument/ReplacedNew.h"
#include "support/Attributes.h"
#include "support/KnownCallees.h"

#include "llvm/IR/Constants.h"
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

/// Two calls merged into one would have line 0 and lose their inlined frames.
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

/// Acts on MEMPROF_NO_INSTRUMENT.
void markSkippedFunctions(Module &M) {
  const GlobalVariable *List = M.getNamedGlobal("llvm.global.annotations");
  if (!List || !List->hasInitializer())
    return;
  for (const Use &Operand : List->getInitializer()->operands()) {
    const auto *Entry = dyn_cast<ConstantStruct>(Operand);
    if (!Entry)
      continue;
    auto *F = dyn_cast<Function>(Entry->getOperand(0));
    const auto *Text = dyn_cast<GlobalVariable>(Entry->getOperand(1));
    if (!F || !Text || !Text->hasInitializer())
      continue;
    const auto *Data = dyn_cast<ConstantDataArray>(Text->getInitializer());
    if (Data && Data->isCString() && Data->getAsCString() == "mprof.skip")
      F->addFnAttr(SkipAttribute);
  }
}

} // namespace

void prepareModule(Module &M) {
  for (Function &F : M)
    noteLinkageName(F);
  markSkippedFunctions(M);
  attachHints(M);
  for (Function &F : M) {
    prepareReplacedOperator(F);
    if (!F.hasOptNone())
      keepCallsApart(F);
  }
}

} // namespace mprof::pass
