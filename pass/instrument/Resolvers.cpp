//===- Resolvers.cpp - Keeps ifunc resolvers uninstrumented ---------------===//

#include "instrument/Resolvers.h"

#include "support/Attributes.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace mprof::pass {
namespace {

bool canBeCopied(const Function &F) {
  return !F.isDeclaration() && !F.isInterposable() &&
         !F.hasFnAttribute(Attribute::Naked) &&
         none_of(F, [](const BasicBlock &B) { return B.hasAddressTaken(); });
}

Function *privateCopyOf(Function &F) {
  ValueToValueMapTy Values;
  Function *Copy = CloneFunction(&F, Values);
  Copy->setLinkage(GlobalValue::InternalLinkage);
  Copy->setComdat(nullptr);
  return Copy;
}

} // namespace

void shieldResolvers(Module &M) {
  SmallVector<Function *> Work;
  for (GlobalIFunc &IFunc : M.ifuncs())
    if (Function *Resolver = IFunc.getResolverFunction())
      Work.push_back(Resolver);

  DenseMap<Function *, Function *> Copies;
  while (!Work.empty()) {
    Function *F = Work.pop_back_val();
    F->addFnAttr(SkipAttribute);
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (!Callee || Callee->hasFnAttribute(SkipAttribute) ||
          !canBeCopied(*Callee))
        continue;
      Function *&Copy = Copies[Callee];
      if (!Copy) {
        Copy = privateCopyOf(*Callee);
        Copy->addFnAttr(SkipAttribute);
        Work.push_back(Copy);
      }
      Call->setCalledFunction(Copy);
    }
  }
}

} // namespace mprof::pass
