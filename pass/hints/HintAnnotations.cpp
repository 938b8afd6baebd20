//===- HintAnnotations.cpp - Reading the front end's annotations ----------===//

#include "hints/HintSources.h"

#include "hints/CallMatching.h"
#include "support/Annotations.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace mprof::pass {
namespace {

using Functions = SmallSetVector<Function *, 2>;

/// Finds the code that Clang made for a variable's initialiser.
void findInitialisers(Value &Variable, Functions &Found) {
  for (User *Use : Variable.users()) {
    if (isa<ConstantExpr>(Use))
      findInitialisers(*Use, Found);
    auto *I = dyn_cast<Instruction>(Use);
    if (I && !isa<LoadInst>(I) &&
        I->getFunction()->getName().starts_with("__cxx_global_var_init"))
      Found.insert(I->getFunction());
  }
}

/// Adds the functions that Clang made of the OpenMP regions in those found.
void findParallelRegions(Functions &Found) {
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (Instruction &I : instructions(*Found[Next]))
      for (Value *Operand : I.operands())
        if (auto *Region = dyn_cast<Function>(Operand))
          if (Region->getName().contains(".omp_"))
            Found.insert(Region);
}

void addAnnotation(Value &Target, StringRef Text, bool UsesOpenMP,
                   CallsByFunction &Result) {
  Functions Owners;
  if (auto *F = dyn_cast<Function>(&Target))
    Owners.insert(F);
  else if (isa<GlobalVariable>(Target))
    findInitialisers(Target, Owners);
  if (UsesOpenMP)
    findParallelRegions(Owners);
  const std::vector<SourceCall> Calls = decodeAnnotation(Text);
  const CallsByPosition Positions(Calls);
  for (Function *Owner : Owners) {
    // Constructor variants that became one function each bring the same calls.
    if (isa<Function>(Target))
      Result[Owner].clear();
    append_range(Result[Owner], Positions.callsIn(*Owner));
  }
}

} // namespace

CallsByFunction takeAnnotations(Module &M) {
  CallsByFunction Result;
  const bool UsesOpenMP = M.getModuleFlag("openmp") != nullptr;
  takeAnnotations(M, AnnotationPrefix, [&](Constant &Target, StringRef Text) {
    addAnnotation(Target, Text, UsesOpenMP, Result);
  });
  return Result;
}

} // namespace mprof::pass
