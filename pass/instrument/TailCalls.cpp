//===- TailCalls.cpp - Calls that may become jumps ------------------------===//

#include "instrument/TailCalls.h"

#include "instrument/StackTop.h"

#include "memprof/abi.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace mprof::pass {
namespace {

bool emitsNoCode(const Instruction &I) {
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I))
    return Intrinsic->isAssumeLikeIntrinsic();
  return isa<PHINode, BitCastInst, TruncInst, PtrToIntInst, IntToPtrInst,
             ExtractValueInst, InsertValueInst>(I);
}

const Instruction *firstWithCode(const Instruction *I) {
  while (emitsNoCode(*I))
    I = I->getNextNode();
  return I;
}

bool isResultOf(const Value *V, const CallBase &Call) {
  if (V == &Call || isa<UndefValue>(V) || V == Call.getReturnedArgOperand())
    return true;
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || !emitsNoCode(*I))
    return false;
  if (const auto *Phi = dyn_cast<PHINode>(I)) {
    const int Index = Phi->getBasicBlockIndex(Call.getParent());
    return Index >= 0 && !isa<PHINode>(Phi->getIncomingValue(Index)) &&
           isResultOf(Phi->getIncomingValue(Index), Call);
  }
  return all_of(I->operands(),
                [&](const Value *Part) { return isResultOf(Part, Call); });
}

} // namespace

bool isInTailPosition(const CallBase &Call) {
  if (Call.isMustTailCall())
    return true;
  if (!Call.isTailCall() || emitsNoCode(Call))
    return false;
  const Instruction *Next = firstWithCode(Call.getNextNode());
  if (isa<BranchInst>(Next) && Next->getNumSuccessors() == 1)
    Next = firstWithCode(&Next->getSuccessor(0)->front());
  const auto *Return = dyn_cast<ReturnInst>(Next);
  return Return && (!Return->getReturnValue() ||
                    isResultOf(Return->getReturnValue(), Call));
}

bool changesIntegers(const CallBase &Call) {
  return any_of(Call.getFunction()->args(), [&Call](const Argument &Given) {
    const unsigned Place = Given.getArgNo();
    return Given.getType()->isIntegerTy() &&
           (Place >= Call.arg_size() || Call.getArgOperand(Place) != &Given);
  });
}

void giveOwnReturn(CallInst &Call) {
  BasicBlock *Block = Call.getParent();
  Instruction *Branch = Block->getTerminator();
  if (isa<ReturnInst>(Branch))
    return;
  BasicBlock *Shared = Branch->getSuccessor(0);
  ValueToValueMapTy Copies;
  for (Instruction &I : *Shared) {
    if (auto *Phi = dyn_cast<PHINode>(&I)) {
      Copies[Phi] = Phi->getIncomingValueForBlock(Block);
      continue;
    }
    Instruction *Copy = I.clone();
    Copy->insertInto(Block, Branch->getIterator());
    Copies[&I] = Copy;
    RemapInstruction(Copy, Copies,
                     RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
  }
  Shared->removePredecessor(Block);
  Branch->eraseFromParent();
  if (pred_empty(Shared))
    DeleteDeadBlock(Shared);
}

CallInst *addJumpWhenDeep(CallInst &Call) {
  giveOwnReturn(Call);
  BasicBlock *Before = Call.getParent();
  BasicBlock *Shallow = Before->splitBasicBlock(&Call);
  ValueToValueMapTy Copies;
  BasicBlock *Deep = CloneBasicBlock(Shallow, Copies, "", Before->getParent());
  remapInstructionsInBlocks({Deep}, Copies);

  Before->getTerminator()->eraseFromParent();
  IRBuilder<> Builder(Before);
  Builder.SetCurrentDebugLocation(Call.getDebugLoc());
  Value *Bits = maskAddress(Builder, loadTop(Builder), abi::DeepSlotBits);
  Builder.CreateCondBr(
      Builder.CreateIsNotNull(Bits), Deep, Shallow,
      MDBuilder(Call.getContext()).createUnlikelyBranchWeights());
  return cast<CallInst>(Copies[&Call]);
}

CallInst *addJumpWhenLooping(CallInst &Call) {
  CallInst *Jump = addJumpWhenDeep(Call);
  BasicBlock *Deep = Jump->getParent();
  BasicBlock *Looping = Deep->splitBasicBlock(Jump);
  Deep->getTerminator()->eraseFromParent();
  IRBuilder<> Builder(Deep);
  Builder.SetCurrentDebugLocation(Call.getDebugLoc());
  Builder.CreateCondBr(isInTailLoop(Builder), Looping, Call.getParent());
  return Jump;
}

} // namespace mprof::pass
