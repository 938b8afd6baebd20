//===- HintAnnotations.cpp - From the front end's annotations to calls ----===//

#include "hints/HintSources.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

#include <map>

using namespace llvm;

namespace mprof::pass {
namespace {

using Functions = SmallSetVector<Function *, 2>;

/// The text of an entry of `llvm.global.annotations`, if it is one of ours.
std::optional<StringRef> hintsIn(const Constant &Entry) {
  if (Entry.getNumOperands() < 2)
    return std::nullopt;
  const auto *Text =
      dyn_cast<GlobalVariable>(Entry.getOperand(1)->stripPointerCasts());
  if (!Text || !Text->hasInitializer())
    return std::nullopt;
  const auto *Data = dyn_cast<ConstantDataArray>(Text->getInitializer());
  if (!Data || !Data->getRawDataValues().starts_with(AnnotationPrefix))
    return std::nullopt;
  return Data->getRawDataValues().drop_back();
}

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
  for (Function *Owner : Owners) {
    // Constructor variants that became one function each bring the same calls.
    if (isa<Function>(Target))
      Result[Owner].clear();
    append_range(Result[Owner], decodeAnnotation(Text));
  }
}

void replaceEntries(GlobalVariable &List, ArrayRef<Constant *> Entries) {
  if (!Entries.empty()) {
    auto *Kept = ConstantArray::get(
        ArrayType::get(Entries.front()->getType(), Entries.size()), Entries);
    auto *Shorter = new GlobalVariable(*List.getParent(), Kept->getType(),
                                       false, List.getLinkage(), Kept);
    Shorter->setSection(List.getSection());
    Shorter->takeName(&List);
  }
  List.eraseFromParent();
}

bool isCalleeOf(const CallBase &Call, const SourceCall &Source) {
  const auto *Callee = dyn_cast<GlobalValue>(Call.getCalledOperand());
  if (!Callee || Source.Kind == CalleeKind::Indirect)
    return !Callee && Source.Kind == CalleeKind::Indirect;
  const StringRef Symbol =
      GlobalValue::dropLLVMManglingEscape(Callee->getName());
  if (Source.Kind == CalleeKind::Operator)
    return Symbol.contains(Source.Callee);
  return Symbol.split('.').first == Source.Callee ||
         (Symbol.starts_with("_Z") &&
          Symbol.contains(std::to_string(Source.Callee.size()) +
                          Source.Callee));
}

/// The calls at one line and column: many, where a macro expands.
struct Spot {
  using Likeness = std::tuple<CalleeKind, StringRef, bool>;

  /// Calls that only their order tells apart are together.
  std::map<Likeness, SmallVector<const SourceCall *, 1>> InSource;
  SmallVector<CallBase *, 2> InCode;

  template <class Predicate>
  SmallVector<CallBase *> codeCalls(bool ReturnsPointer, Predicate Is) const {
    return to_vector(make_filter_range(InCode, [&](const CallBase *Call) {
      return Call->getType()->isPointerTy() == ReturnsPointer && Is(*Call);
    }));
  }

  bool isNamedInSource(const CallBase &Call) const {
    return any_of(InSource, [&](const auto &Alike) {
      const SourceCall &Source = *Alike.second.front();
      return Source.Kind != CalleeKind::Indirect && isCalleeOf(Call, Source);
    });
  }
};

void matchAlike(const Spot &Here, ArrayRef<const SourceCall *> Sources,
                function_ref<void(CallBase &, const SourceCall &)> Matched) {
  const SourceCall &First = *Sources.front();
  SmallVector<CallBase *> Calls =
      Here.codeCalls(First.ReturnsPointer, [&](const CallBase &Call) {
        return isCalleeOf(Call, First);
      });
  if (Calls.size() < Sources.size() && First.Kind == CalleeKind::Indirect) {
    // Clang saw through a pointer or a virtual call.
    Calls = Here.codeCalls(First.ReturnsPointer, [&](const CallBase &Call) {
      return !Here.isNamedInSource(Call);
    });
    if (Calls.size() != Sources.size())
      return;
  }
  if (Calls.size() == Sources.size()) {
    for (const auto [Call, Source] : zip(Calls, Sources))
      Matched(*Call, *Source);
  } else if (all_of(Sources, [&](const SourceCall *Source) {
               return Source->Hint == First.Hint;
             })) {
    for (CallBase *Call : Calls)
      Matched(*Call, First);
  }
}

} // namespace

CallsByFunction takeAnnotations(Module &M) {
  CallsByFunction Result;
  GlobalVariable *List = M.getNamedGlobal("llvm.global.annotations");
  if (!List || !List->hasInitializer())
    return Result;

  const bool UsesOpenMP = M.getModuleFlag("openmp") != nullptr;
  SmallVector<Constant *> Foreign;
  SetVector<GlobalValue *> Mentioned;
  for (Value *Operand : List->getInitializer()->operands()) {
    auto *Entry = cast<Constant>(Operand);
    const std::optional<StringRef> Text = hintsIn(*Entry);
    if (!Text) {
      Foreign.push_back(Entry);
      continue;
    }
    addAnnotation(*Entry->getOperand(0)->stripPointerCasts(), *Text, UsesOpenMP,
                  Result);
    for (Value *Part : Entry->operands())
      if (auto *Global = dyn_cast<GlobalValue>(Part->stripPointerCasts()))
        Mentioned.insert(Global);
  }
  if (Mentioned.empty())
    return Result;

  replaceEntries(*List, Foreign);
  for (GlobalValue *Global : Mentioned) {
    // Left alone, the dead entries would make each function look escaped.
    Global->removeDeadConstantUsers();
    if (Global->use_empty() && Global->getSection() == "llvm.metadata")
      Global->eraseFromParent();
  }
  return Result;
}

void matchCalls(Function &F, ArrayRef<SourceCall> Calls,
                function_ref<void(CallBase &, const SourceCall &)> Matched) {
  if (Calls.empty())
    return;
  using Position = std::pair<uint32_t, uint32_t>;
  std::map<Position, Spot> Spots;
  for (const SourceCall &Call : Calls)
    Spots[{Call.Line, Call.Column}]
        .InSource[{Call.Kind, Call.Callee, Call.ReturnsPointer}]
        .push_back(&Call);

  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || isa<IntrinsicInst>(Call) || Call->isInlineAsm())
      continue;
    const DILocation *At = Call->getDebugLoc();
    const auto Found =
        Spots.find(At ? Position(At->getLine(), At->getColumn()) : Position());
    if (Found != Spots.end())
      Found->second.InCode.push_back(Call);
  }

  for (const Spot &Here : make_second_range(Spots))
    for (const auto &Sources : make_second_range(Here.InSource))
      matchAlike(Here, Sources, Matched);
}

} // namespace mprof::pass
