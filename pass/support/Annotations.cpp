//===- Annotations.cpp - Reading llvm.global.annotations ------------------===//

#include "support/Annotations.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace mprof::pass {
namespace {

constexpr StringLiteral AnnotationListName = "llvm.global.annotations";

/// Clang's entries are {target, text, file, line, arguments}.
GlobalAnnotation readAnnotation(Constant *Entry) {
  const auto *Text =
      Entry->getNumOperands() >= 2
          ? dyn_cast<GlobalVariable>(Entry->getOperand(1)->stripPointerCasts())
          : nullptr;
  const auto *Data = Text && Text->hasInitializer()
                         ? dyn_cast<ConstantDataArray>(Text->getInitializer())
                         : nullptr;
  if (!Data)
    return {Entry, nullptr, ""};
  return {Entry, cast<Constant>(Entry->getOperand(0)->stripPointerCasts()),
          Data->getRawDataValues().drop_back()};
}

void keepOnlyAnnotations(Module &M, ArrayRef<Constant *> Entries) {
  GlobalVariable &List = *M.getNamedGlobal(AnnotationListName);
  if (!Entries.empty()) {
    auto *Kept = ConstantArray::get(
        ArrayType::get(Entries.front()->getType(), Entries.size()), Entries);
    auto *Shorter =
        new GlobalVariable(M, Kept->getType(), false, List.getLinkage(), Kept);
    Shorter->setSection(List.getSection());
    Shorter->takeName(&List);
  }
  List.eraseFromParent();
}

} // namespace

std::vector<GlobalAnnotation> annotationsIn(Module &M) {
  std::vector<GlobalAnnotation> Found;
  GlobalVariable *List = M.getNamedGlobal(AnnotationListName);
  if (List && List->hasInitializer())
    for (Value *Entry : List->getInitializer()->operands())
      Found.push_back(readAnnotation(cast<Constant>(Entry)));
  return Found;
}

void takeAnnotations(Module &M, StringRef Prefix,
                     function_ref<void(Constant &, StringRef)> Read) {
  SmallVector<Constant *> Foreign;
  SetVector<GlobalValue *> Mentioned;
  for (const auto &[Entry, Target, Text] : annotationsIn(M)) {
    if (!Text.starts_with(Prefix)) {
      Foreign.push_back(Entry);
      continue;
    }
    Read(*Target, Text);
    for (Value *Part : Entry->operands())
      if (auto *Global = dyn_cast<GlobalValue>(Part->stripPointerCasts()))
        Mentioned.insert(Global);
  }
  if (Mentioned.empty())
    return;

  keepOnlyAnnotations(M, Foreign);
  for (GlobalValue *Global : Mentioned) {
    // Left alone, the dead entries would make each function look escaped.
    Global->removeDeadConstantUsers();
    if (Global->use_empty() && Global->getSection() == "llvm.metadata")
      Global->eraseFromParent();
  }
}

} // namespace mprof::pass
