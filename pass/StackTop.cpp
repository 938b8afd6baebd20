//===- StackTop.cpp - The IR that reads and moves __mprof_top -------------===//

#include "StackTop.h"

#include "Passes.h"

#include "memprof/abi.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace mprof::pass {
namespace {

/// A fiber may wake on another thread, so the address must not be kept across
/// a call. x86-64 reads %fs at each access; AArch64 has to be made to.
Value *addressOfTop(IRBuilder<> &Builder) {
  Module &M = *Builder.GetInsertBlock()->getModule();
  PointerType *Pointer = Builder.getPtrTy();
  if (Triple(M.getTargetTriple()).isAArch64()) {
    auto *Type = FunctionType::get(StructType::get(Pointer, Pointer), false);
    CallInst *Asm = Builder.CreateCall(
        InlineAsm::get(Type,
                       "adrp $1, :gottprel:__mprof_top\n"
                       "ldr $1, [$1, :gottprel_lo12:__mprof_top]\n"
                       "mrs $0, tpidr_el0\n"
                       "add $0, $0, $1",
                       "=r,=r", /*hasSideEffects=*/true));
    Asm->setDoesNotThrow();
    return Builder.CreateExtractValue(Asm, 0);
  }
  constexpr StringLiteral Name = "__mprof_top";
  if (GlobalVariable *Top = M.getNamedGlobal(Name))
    return Top;
  return new GlobalVariable(M, Pointer, false, GlobalValue::ExternalLinkage,
                            nullptr, Name, nullptr,
                            GlobalValue::InitialExecTLSModel);
}

/// Calls __mprof_next_chunk and saves the registers itself, so that the rare
/// call costs the function around it none.
Function *nextChunkHelper(Module &M) {
  constexpr StringLiteral Name = "__mprof_next_chunk_saving";
  if (Function *Helper = M.getFunction(Name))
    return Helper;
  PointerType *Pointer = PointerType::getUnqual(M.getContext());
  auto *Type = FunctionType::get(Pointer, {Pointer}, false);
  Function *Helper = createSharedHelper(M, Name, Type);
  const Triple Target(M.getTargetTriple());
  if (Target.getArch() == Triple::x86_64 || Target.isAArch64())
    Helper->setCallingConv(CallingConv::PreserveMost);
  IRBuilder<> Builder(&Helper->front());
  Builder.CreateRet(Builder.CreateCall(
      runtimeFunction(M, "__mprof_next_chunk", Type), Helper->getArg(0)));
  return Helper;
}

} // namespace

Value *loadTop(IRBuilder<> &Builder) {
  return Builder.CreateLoad(Builder.getPtrTy(), addressOfTop(Builder),
                            /*isVolatile=*/true);
}

void storeTop(IRBuilder<> &Builder, Value *Top) {
  Builder.CreateStore(Top, addressOfTop(Builder), /*isVolatile=*/true);
}

void storeTopAbove(IRBuilder<> &Builder, Value *Slot) {
  storeTop(Builder, Builder.CreateConstGEP1_32(Builder.getPtrTy(), Slot, 1));
}

Value *maskAddress(IRBuilder<> &Builder, Value *Address, uint64_t Mask) {
  return Builder.CreateAnd(
      Builder.CreatePtrToInt(Address, Builder.getInt32Ty()), Mask);
}

Value *takeSlot(Instruction &At) {
  IRBuilder<> Builder(&At);
  BasicBlock *Head = At.getParent();
  Value *Top = loadTop(Builder);
  Value *AtChunkEnd =
      Builder.CreateIsNull(maskAddress(Builder, Top, abi::ChunkBytes - 1));
  Instruction *Rare = SplitBlockAndInsertIfThen(
      AtChunkEnd, At.getIterator(), false,
      MDBuilder(At.getContext()).createUnlikelyBranchWeights());

  Builder.SetInsertPoint(Rare);
  Function *Helper = nextChunkHelper(*At.getModule());
  CallInst *Next = Builder.CreateCall(Helper, Top);
  Next->setCallingConv(Helper->getCallingConv());

  Builder.SetInsertPoint(&At);
  PHINode *Slot = Builder.CreatePHI(Top->getType(), 2, "mprof.slot");
  Slot->addIncoming(Top, Head);
  Slot->addIncoming(Next, Rare->getParent());
  storeTopAbove(Builder, Slot);
  return Slot;
}

FunctionCallee runtimeFunction(Module &M, StringRef Name, FunctionType *Type) {
  return M.getOrInsertFunction(Name, Type,
                               AttributeList::get(M.getContext(),
                                                  AttributeList::FunctionIndex,
                                                  {Attribute::NonLazyBind}));
}

void callRuntime(IRBuilder<> &Builder, StringRef Name,
                 ArrayRef<Value *> Arguments) {
  SmallVector<Type *, 2> Parameters;
  for (const Value *Argument : Arguments)
    Parameters.push_back(Argument->getType());
  auto *Type = FunctionType::get(Builder.getVoidTy(), Parameters, false);
  Module &M = *Builder.GetInsertBlock()->getModule();
  Builder.CreateCall(runtimeFunction(M, Name, Type), Arguments)
      ->setDoesNotThrow();
}

Function *createSharedHelper(Module &M, const Twine &Name, FunctionType *Type) {
  Function *Helper = Function::createWithDefaultAttr(
      Type, GlobalValue::LinkOnceODRLinkage, 0, Name, &M);
  Helper->setVisibility(GlobalValue::HiddenVisibility);
  Helper->setComdat(M.getOrInsertComdat(Helper->getName()));
  for (const auto Kind :
       {Attribute::NoInline, Attribute::NoUnwind, Attribute::Cold,
        Attribute::DisableSanitizerInstrumentation})
    Helper->addFnAttr(Kind);
  Helper->addFnAttr(SkipAttribute);
  BasicBlock::Create(M.getContext(), "", Helper);
  return Helper;
}

} // namespace mprof::pass
