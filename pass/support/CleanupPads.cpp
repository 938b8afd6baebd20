//===- CleanupPads.cpp - Code that runs as an exception passes ------------===//

#include "support/CleanupPads.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace mprof::pass {
namespace {

/// The module's own personality where it has one, since functions with two
/// different ones cannot be inlined; else C's, which needs no C++ library.
Constant *personalityFor(Module &M) {
  for (const Function &F : M)
    if (F.hasPersonalityFn())
      return F.getPersonalityFn();
  auto *Type = FunctionType::get(Type::getInt32Ty(M.getContext()), true);
  return cast<Constant>(
      M.getOrInsertFunction("__gcc_personality_v0", Type).getCallee());
}

} // namespace

ResumeInst *addCleanupPad(Function &F) {
  if (!F.hasPersonalityFn())
    F.setPersonalityFn(personalityFor(*F.getParent()));
  IRBuilder<> Builder(BasicBlock::Create(F.getContext(), "mprof.unwind", &F));
  // All of a function's pads must have one type, and Clang's have this one.
  LandingPadInst *Pad = Builder.CreateLandingPad(
      StructType::get(Builder.getPtrTy(), Builder.getInt32Ty()), 0);
  Pad->setCleanup(true);
  return Builder.CreateResume(Pad);
}

} // namespace mprof::pass
