//===- ShadowStack.cpp - Instruments one function's calls -----------------===//

#include "instrument/ShadowStack.h"

#include "instrument/Allocations.h"
#include "instrument/Notifications.h"
#include "instrument/SlotRegions.h"
#include "instrument/StackTop.h"
#include "instrument/TailCalls.h"
#include "support/CleanupPads.h"
#include "support/KnownCallees.h"
#include "support/RuntimeCalls.h"

#include "memprof/abi.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace mprof::pass {
namespace {

/// Of the functions that return twice, only these may do so out of a handler.
bool isSetjmp(const CallBase &Call) {
  const Function *Callee = calleeOf(Call);
  return Callee && Callee->getName().ends_with("setjmp") &&
         Call.getType()->isIntegerTy(32);
}

bool catchesEverything(const LandingPadInst &Pad) {
  for (unsigned I = 0; I < Pad.getNumClauses(); ++I)
    if (Pad.isCatch(I) && Pad.getClause(I)->isNullValue())
      return true;
  return false;
}

class FrameInstrumenter {
public:
  FrameInstrumenter(Function &F, ArrayRef<CallBase *> NeedSlot) : F(F) {
    for (auto &[Blocks, IsRare] : chooseSlotRegions(F, NeedSlot)) {
      Instruction &Start = Blocks.front()->front();
      Value *Slot = IsRare ? takeSlotOutOfLine(Start) : takeSlot(Start);
      Blocks.front() = Start.getParent();
      for (BasicBlock *Block : Blocks)
        Slots[Block] = Slot;
    }
  }

  /// Null where the function holds none.
  Value *slotAt(Instruction &I) const { return Slots.lookup(I.getParent()); }

  void storeSite(CallBase &Call, Constant *Site);
  void checkResult(CallBase &Call, bool WithIntegers);
  void releaseAtExits(ArrayRef<CallInst *> Jumps);
  void releaseOnUnwind(ArrayRef<CallBase *> Calls);

private:
  void releaseOnEdges(BasicBlock &From, Value *Slot);
  void resetAtPad(BasicBlock &Pad);
  BasicBlock *createCleanup(Value *Slot);

  Function &F;
  MapVector<BasicBlock *, Value *> Slots;
};

void FrameInstrumenter::storeSite(CallBase &Call, Constant *Site) {
  Value *Slot = slotAt(Call);
  if (!Slot)
    return;
  IRBuilder<> Builder(&Call);
  Builder.CreateStore(Site, Slot, /*isVolatile=*/true);
  const bool Switches = switchesFibers(Call);
  if (Switches)
    storeTop(Builder, Builder.CreateIntToPtr(Builder.getInt64(abi::NewFiberTop),
                                             Builder.getPtrTy()));
  if (!Switches && !returnsTwice(Call))
    return;

  Instruction *After = placeAfter(Call);
  Slots[After->getParent()] = Slot;
  Builder.SetInsertPoint(After);
  storeTopAbove(Builder, Slot);
  if (isSetjmp(Call))
    announceJumpBack(Builder, Call);
}

void FrameInstrumenter::checkResult(CallBase &Call, bool WithIntegers) {
  Value *Slot = slotAt(Call);
  if (!Slot)
    return;
  Instruction &After = *placeAfter(Call);
  Slots[After.getParent()] = Slot;
  BasicBlock *Rare = announceReturn(Call, After, Slot, WithIntegers);
  Slots[Rare] = Slot;
  Slots[After.getParent()] = Slot;
}

void FrameInstrumenter::releaseOnEdges(BasicBlock &From, Value *Slot) {
  SmallSetVector<BasicBlock *, 4> Targets(succ_begin(&From), succ_end(&From));
  for (BasicBlock *To : Targets) {
    if (To->isLandingPad() || Slots.lookup(To) == Slot)
      continue;
    // All of the region's edges to one block share one store.
    SmallSetVector<BasicBlock *, 4> Sources;
    for (BasicBlock *Source : predecessors(To))
      if (Slots.lookup(Source) == Slot)
        Sources.insert(Source);
    BasicBlock *Exit = SplitBlockPredecessors(To, Sources.getArrayRef(), "");
    IRBuilder<> Builder(Exit->getTerminator());
    storeTop(Builder, Slot);
    // It counts as inside, so that the other sources pass it by.
    Slots[Exit] = Slot;
  }
}

/// An exception leaves the top wherever it was thrown.
void FrameInstrumenter::resetAtPad(BasicBlock &Pad) {
  IRBuilder<> Builder(&Pad, Pad.getFirstInsertionPt());
  if (Value *Slot = Slots.lookup(&Pad)) {
    storeTopAbove(Builder, Slot);
    return;
  }
  PHINode *Top = PHINode::Create(Builder.getPtrTy(), 2, "", Pad.begin());
  for (BasicBlock *Source : predecessors(&Pad)) {
    IRBuilder<> AtInvoke(Source->getTerminator());
    Value *Slot = Slots.lookup(Source);
    Top->addIncoming(Slot ? Slot : loadTop(AtInvoke), Source);
  }
  storeTop(Builder, Top);
}

void FrameInstrumenter::releaseAtExits(ArrayRef<CallInst *> Jumps) {
  SmallDenseMap<BasicBlock *, Instruction *> JumpIn;
  for (CallInst *Jump : Jumps)
    JumpIn[Jump->getParent()] = Jump;

  SmallSetVector<BasicBlock *, 8> Pads;
  for (auto [Block, Slot] : to_vector(Slots)) {
    Instruction *End = Block->getTerminator();
    if (auto *Invoke = dyn_cast<InvokeInst>(End))
      Pads.insert(Invoke->getUnwindDest());
    if (isa<ReturnInst, ResumeInst>(End)) {
      IRBuilder<> Builder(JumpIn.contains(Block) ? JumpIn[Block] : End);
      storeTop(Builder, Slot);
    } else {
      releaseOnEdges(*Block, Slot);
    }
  }
  for (BasicBlock *Pad : Pads)
    resetAtPad(*Pad);
}

BasicBlock *FrameInstrumenter::createCleanup(Value *Slot) {
  ResumeInst *Resume = addCleanupPad(F);
  IRBuilder<> Builder(Resume);
  storeTop(Builder, Slot);
  return Resume->getParent();
}

void FrameInstrumenter::releaseOnUnwind(ArrayRef<CallBase *> Calls) {
  SmallVector<std::pair<CallInst *, Value *>> Throwing;
  for (CallBase *Call : Calls) {
    Value *Slot = slotAt(*Call);
    if (!Slot || Call->doesNotThrow() || returnsTwice(*Call))
      continue;
    if (auto *Plain = dyn_cast<CallInst>(Call))
      Throwing.emplace_back(Plain, Slot);
    else if (LandingPadInst *Pad = cast<InvokeInst>(Call)->getLandingPadInst();
             !catchesEverything(*Pad))
      Pad->setCleanup(true);
  }
  SmallDenseMap<Value *, BasicBlock *> Cleanups;
  // Backwards, so that each split moves few instructions.
  for (auto [Call, Slot] : reverse(Throwing)) {
    BasicBlock *&Cleanup = Cleanups[Slot];
    if (!Cleanup)
      Cleanup = createCleanup(Slot);
    changeToInvokeAndSplitBasicBlock(Call, Cleanup);
  }
}

} // namespace

void instrumentCalls(Function &F, SelectedCalls Calls, const SiteMap &Sites,
                     bool ReleaseOnUnwind) {
  SmallVector<CallBase *> NeedSlot = Calls.Framed;
  // A failing `new` pushes its site, which the landing pad has to take off.
  copy_if(Calls.Allocations, std::back_inserter(NeedSlot),
          [](CallBase *Call) { return isa<InvokeInst>(Call); });
  if (!NeedSlot.empty()) {
    for (CallInst *Jump : Calls.Jumps)
      giveOwnReturn(*Jump);
    const auto AddJump = [&Calls](CallInst *Call, CallInst *Jump) {
      Calls.Jumps.push_back(Jump);
      if (Calls.ChangeSizes.erase(Call))
        Calls.ChangeSizes.insert(Jump);
    };
    for (CallInst *Call : Calls.JumpsWhenDeep)
      AddJump(Call, addJumpWhenDeep(*Call));
    for (CallInst *Call : Calls.JumpsWhenLooping)
      AddJump(Call, addJumpWhenLooping(*Call));
  }

  FrameInstrumenter Frame(F, NeedSlot);
  for (CallBase *Call : Calls.Framed)
    Frame.storeSite(*Call, Sites.lookup(Call));
  // Backwards, so that each split moves few instructions.
  for (const auto [Call, WithIntegers] : reverse(Calls.Checked))
    Frame.checkResult(*Call, WithIntegers);
  SmallVector<CallBase *> Instrumented = Calls.Framed;
  for (CallBase *Call : Calls.Allocations)
    Instrumented.push_back(
        rewriteAllocation(*Call, Sites.lookup(Call), Frame.slotAt(*Call)));
  Frame.releaseAtExits(Calls.Jumps);
  for (CallInst *Jump : Calls.Jumps)
    if (Calls.ChangeSizes.contains(Jump))
      announceSizesChange(*Jump);
  if (ReleaseOnUnwind && !F.doesNotThrow())
    Frame.releaseOnUnwind(Instrumented);
}

} // namespace mprof::pass
