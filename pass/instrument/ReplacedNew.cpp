//===- ReplacedNew.cpp - A program's own operator new and delete ----------===//

#include "instrument/ReplacedNew.h"

#include "support/AllocatorTable.h"
#include "support/RuntimeCalls.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace mprof::pass {
namespace {

constexpr StringLiteral NotesAttribute = "mprof-notes-blocks";

bool isReplaceableNew(StringRef Name) {
  const KnownAllocator *Known = findAllocator(Name);
  return Known && Known->isOperator() && Known->allocates();
}

bool isReplaceableDelete(StringRef Name) {
  const KnownAllocator *Known = findAllocator(Name);
  return Known && Known->isOperator() && !Known->allocates();
}

bool passesOnToAnotherForm(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    return Callee && isReplaceableNew(Callee->getName());
  });
}

} // namespace

void prepareReplacedOperator(Function &F) {
  if (F.isDeclaration() || F.hasFnAttribute(Attribute::AlwaysInline))
    return;
  if (isReplaceableDelete(F.getName()) ||
      (isReplaceableNew(F.getName()) && !passesOnToAnotherForm(F))) {
    F.addFnAttr(Attribute::NoInline);
    F.addFnAttr(NotesAttribute);
  }
}

void instrumentReplacedOperator(Function &F) {
  if (!F.hasFnAttribute(NotesAttribute))
    return;
  F.removeFnAttr(Attribute::Memory);
  BasicBlock &Entry = F.getEntryBlock();
  IRBuilder<> Builder(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
  if (isReplaceableDelete(F.getName())) {
    callRuntime(Builder, "__mprof_replaced_delete", {F.getArg(0)});
    return;
  }
  for (BasicBlock &Block : F) {
    auto *Return = dyn_cast<ReturnInst>(Block.getTerminator());
    if (!Return || Block.getTerminatingMustTailCall())
      continue;
    Builder.SetInsertPoint(Return);
    callRuntime(Builder, "__mprof_replaced_new",
                {Return->getReturnValue(), F.getArg(0)});
  }
}

} // namespace mprof::pass
