//===- Annotations.cpp - Reading llvm.global.annotations ------------------===//

#include "support/Annotations.h"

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

} // namespace

std::vector<GlobalAnnotation> annotationsIn(Module &M) {
  std::vector<GlobalAnnotation> Found;
  GlobalVariable *List = M.getNamedGlobal(AnnotationListName);
  if (List && List->hasInitializer())
    for (Value *Entry : List->getInitializer()->operands())
      Found.push_back(readAnnotation(cast<Constant>(Entry)));
  return Found;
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

} // namespace mprof::pass
