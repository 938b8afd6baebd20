//===- AllocatorUses.cpp - Reaching allocators through a word -------------===//

#include "instrument/AllocatorUses.h"

#include "instrument/CallSelection.h"
#include "instrument/Notifications.h"
#include "support/AllocatorTable.h"
#include "support/LLVMCompat.h"
#include "support/RuntimeCalls.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace mprof::pass {
namespace {

constexpr StringLiteral WordPrefix = "__mprof_allocator.";

bool fits(const Type *Parameter, char Role, const Module &M) {
  if (Role == 'n')
    return Parameter->isIntegerTy(M.getDataLayout().getPointerSizeInBits());
  return Role == 'i' ? Parameter->isIntegerTy() : Parameter->isPointerTy();
}

/// Another function may have an allocator's name by chance.
bool fits(const FunctionType &Type, const KnownAllocator &Row,
          const Module &M) {
  const llvm::Type *Result = Type.getReturnType();
  return Type.getNumParams() == Row.Roles.size() &&
         (Row.returnsBlock() ? Result->isPointerTy()
                             : Result->isVoidTy() || Result->isIntegerTy()) &&
         all_of(zip(Type.params(), Row.Roles), [&M](auto Pair) {
           return fits(std::get<0>(Pair), std::get<1>(Pair), M);
         });
}

const KnownAllocator *rowOf(const GlobalValue &Named) {
  const auto *F = dyn_cast_or_null<Function>(Named.getAliaseeObject());
  const KnownAllocator *Row = F ? findAllocator(Named.getName()) : nullptr;
  if (!Row || Named.hasLocalLinkage() || F->getCallingConv() != CallingConv::C)
    return nullptr;
  const Module &M = *Named.getParent();
  // C's `void *je_malloc();` leaves it to the calls to give the parameters.
  const bool Fits = fits(*F->getFunctionType(), *Row, M) ||
                    (F->isVarArg() && any_of(F->users(), [&](const User *U) {
                       const auto *Call = dyn_cast<CallBase>(U);
                       return Call && fits(*Call->getFunctionType(), *Row, M);
                     }));
  return Fits ? Row : nullptr;
}

/// Such code checks each function pointer against those that it was linked
/// with.
bool checksFunctionPointers(const Module &M) {
  return M.getModuleFlag("CFI Canonical Jump Tables") ||
         M.getModuleFlag("Cross-DSO CFI") || M.getModuleFlag("kcfi");
}

bool isForSharedLibrary(const Module &M) {
  return M.getPICLevel() != PICLevel::NotPIC &&
         M.getPIELevel() == PIELevel::Default;
}

/// Under -fno-semantic-interposition a call stays in its library, though an
/// address in data would not.
bool isCalledByLocalName(const GlobalValue &Callee) {
  return Callee.canBenefitFromLocalAlias() && Callee.isDSOLocal() &&
         isForSharedLibrary(*Callee.getParent());
}

class Router {
public:
  explicit Router(Module &M)
      : M(M), Pointer(PointerType::getUnqual(M.getContext())),
        RoutesAddresses(!checksFunctionPointers(M)) {}

  void route(GlobalValue &Allocator) {
    if (RoutesAddresses) {
      listTablesWith(Allocator);
      convertUsersOfConstantsToInstructions({&Allocator});
    }
    SmallVector<Use *> Uses;
    for (Use &U : Allocator.uses())
      if (mayRoute(U))
        Uses.push_back(&U);
    for (Use *U : Uses)
      // An earlier edge from the same block may have taken it along.
      if (U->get() == &Allocator)
        replaceWithLoad(*U, Allocator);
  }

  /// Each object file has its own, since `--wrap` and `objcopy` may give the
  /// same name another meaning in each.
  GlobalVariable &wordFor(GlobalValue &Allocator) {
    GlobalVariable *&Word = Words[&Allocator];
    if (Word)
      return *Word;
    Constant *Address = &Allocator;
    if (isCalledByLocalName(Allocator))
      Address = GlobalAlias::create(GlobalValue::PrivateLinkage, "mprof.local",
                                    &Allocator);
    Word = new GlobalVariable(M, Pointer, /*isConstant=*/false,
                              GlobalValue::PrivateLinkage, Address,
                              WordPrefix + Allocator.getName());
    Word->setExternallyInitialized(true);
    list(*Word, 0, *Address, Allocator.getName());
    return *Word;
  }

  bool finish() {
    if (!Listed.empty())
      appendToCompilerUsed(M, Listed);
    return !Listed.empty();
  }

private:
  bool mayRoute(const Use &U) const {
    const auto *In = dyn_cast<Instruction>(U.getUser());
    if (!In || !isInstrumentable(*In->getFunction()) || In->isEHPad())
      return false;
    // Under LTO, that sanitizer has yet to look for the calls by their names.
    if (usesAllocTokens(*In->getFunction()))
      return false;
    const auto *Call = dyn_cast<CallBase>(In);
    if (Call && (Call->isInlineAsm() || isa<IntrinsicInst>(Call)))
      return false;
    return RoutesAddresses || (Call && Call->isCallee(&U)) ||
           isForRuntime(Call);
  }

  static bool isForRuntime(const CallBase *Call) {
    return Call && Call->getCalledOperand()->getName().starts_with("__mprof_");
  }

  void replaceWithLoad(Use &U, GlobalValue &Allocator) {
    auto *User = cast<Instruction>(U.getUser());
    auto *Phi = dyn_cast<PHINode>(User);
    IRBuilder<> Builder(Phi ? Phi->getIncomingBlock(U)->getTerminator() : User);
    LoadInst *Address = Builder.CreateLoad(Pointer, &wordFor(Allocator));
    Address->setNoSanitizeMetadata();
    if (Phi)
      return Phi->setIncomingValueForBlock(Phi->getIncomingBlock(U), Address);
    // What was known of the callee is lost with its name.
    if (auto *Call = dyn_cast<CallBase>(User);
        Call && Call->isCallee(&U) && Call->doesNotThrow())
      Call->setDoesNotThrow();
    U.set(Address);
  }

  /// As in `struct Hooks Defaults = {malloc, free};`.
  void listTablesWith(GlobalValue &Allocator) {
    SmallSetVector<Constant *, 8> Holders;
    Holders.insert(&Allocator);
    SmallVector<GlobalVariable *> Tables;
    for (size_t I = 0; I < Holders.size(); ++I)
      for (User *U : Holders[I]->users()) {
        if (auto *Table = dyn_cast<GlobalVariable>(U))
          Tables.push_back(Table);
        else if (isa<ConstantStruct, ConstantArray>(U))
          Holders.insert(cast<Constant>(U));
      }
    for (GlobalVariable *Table : Tables)
      if (!Table->isThreadLocal() && !Table->isDeclarationForLinker() &&
          !Table->getName().starts_with("llvm."))
        listWordsIn(*Table, *Table->getInitializer(), 0, Holders);
  }

  void listWordsIn(GlobalVariable &Table, Constant &Part, uint64_t Offset,
                   const SmallSetVector<Constant *, 8> &Holders) {
    if (&Part == Holders.front())
      return list(Table, Offset, Part, Part.getName());
    if (!Holders.contains(&Part))
      return;
    const DataLayout &Layout = M.getDataLayout();
    auto *Struct = dyn_cast<StructType>(Part.getType());
    for (const Use &Inner : Part.operands()) {
      const unsigned Index = Inner.getOperandNo();
      const TypeSize Start =
          Struct ? Layout.getStructLayout(Struct)->getElementOffset(Index)
                 : Layout.getTypeAllocSize(Inner->getType()) * Index;
      listWordsIn(Table, *cast<Constant>(Inner.get()),
                  Offset + Start.getFixedValue(), Holders);
    }
  }

  /// Adds an abi::AllocatorUse, which the linker drops along with `Holder`.
  void list(GlobalVariable &Holder, uint64_t Offset, Constant &Address,
            StringRef Symbol) {
    IRBuilder<> Builder(M.getContext());
    Constant *Fields = ConstantStruct::getAnon(
        {cast<Constant>(
             Builder.CreateConstGEP1_64(Builder.getInt8Ty(), &Holder, Offset)),
         &Address, Builder.CreateGlobalString(Symbol, "mprof.name", 0, &M)});
    auto *Use = new GlobalVariable(M, Fields->getType(), /*isConstant=*/false,
                                   GlobalValue::PrivateLinkage, Fields,
                                   "mprof.allocator_use");
    Use->setSection(abi::AllocatorUseSection);
    Use->setAlignment(Align(alignof(abi::AllocatorUse)));
    Use->setComdat(Holder.getComdat());
    Use->setMetadata(
        LLVMContext::MD_associated,
        MDNode::get(M.getContext(), ValueAsMetadata::get(&Holder)));
    Listed.push_back(Use);
  }

  Module &M;
  PointerType *Pointer;
  const bool RoutesAddresses;
  DenseMap<const GlobalValue *, GlobalVariable *> Words;
  SmallVector<GlobalValue *> Listed;
};

/// The runtime needs it to learn which blocks `mi_heap_destroy` frees.
GlobalValue &heapVisitorFor(Module &M) {
  constexpr StringLiteral Name = "mi_heap_visit_blocks";
  if (GlobalValue *Known = M.getNamedValue(Name))
    return *Known;
  return *Function::Create(
      FunctionType::get(Type::getVoidTy(M.getContext()), false),
      GlobalValue::ExternalWeakLinkage, Name, M);
}

Constant *sectionEdge(Module &M, StringRef Which) {
  auto *Edge = new GlobalVariable(M, Type::getInt8Ty(M.getContext()), true,
                                  GlobalValue::ExternalWeakLinkage, nullptr,
                                  Which + abi::AllocatorUseSection);
  Edge->setVisibility(GlobalValue::HiddenVisibility);
  return Edge;
}

} // namespace

void prepareAllocator(Function &F) {
  if (F.isDeclarationForLinker() || F.hasFnAttribute(Attribute::AlwaysInline))
    return;
  const KnownAllocator *Row = rowOf(F);
  if (!Row || F.hasFnAttribute(Attribute::Naked))
    return;
  // Inlining decides whether a call reaches such a function or libc's.
  const bool IsLibcs = Row->IsStandard || Row->How == Manner::Text;
  if (IsLibcs && !F.isDSOLocal())
    return;
  if (!Row->isOperator())
    F.addFnAttr(Attribute::NoInline);
  // Or the calls of a `free` that does nothing would go, or lose their
  // argument.
  BasicBlock &Entry = F.getEntryBlock();
  IRBuilder<> Builder(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
  for (Argument &Given : F.args())
    Builder
        .CreateCall(InlineAsm::get(FunctionType::get(Builder.getVoidTy(),
                                                     {Given.getType()}, false),
                                   "", "r", /*hasSideEffects=*/true),
                    {&Given})
        ->setDoesNotThrow();
}

bool routeAllocatorUses(Module &M) {
  SmallVector<std::pair<GlobalValue *, const KnownAllocator *>> Allocators;
  for (GlobalValue &Named : M.global_values())
    if (const KnownAllocator *Row = Named.use_empty() ? nullptr : rowOf(Named))
      Allocators.emplace_back(&Named, Row);
  Router Routes(M);
  for (const auto &[Named, Row] : Allocators) {
    Routes.route(*Named);
    if (Row->How == Manner::DestroysHeap)
      Routes.wordFor(heapVisitorFor(M));
  }
  return Routes.finish();
}

void announceAllocatorUses(Module &M) {
  IRBuilder<> Builder(M.getContext());
  Function *Bind = createSharedHelper(
      M, "__mprof_bind", FunctionType::get(Builder.getVoidTy(), false));
  Builder.SetInsertPoint(&Bind->front());
  callRuntime(Builder, abi::BindFunction,
              {sectionEdge(M, "__start_"), sectionEdge(M, "__stop_")});
  Builder.CreateRetVoid();
  appendToGlobalCtors(M, Bind, FirstPriority, Bind);
}

} // namespace mprof::pass
