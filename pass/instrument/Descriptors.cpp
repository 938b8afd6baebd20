//===- Descriptors.cpp - The constant data that describes calls -----------===//

#include "instrument/Descriptors.h"

#include "hints/Hints.h"
#include "instrument/CallSelection.h"
#include "support/Attributes.h"
#include "support/FrameNames.h"
#include "support/KnownCallees.h"
#include "support/RelativeOffset.h"

#include "memprof/abi.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace mprof::pass {

bool isForLinkTimeOptimisation(const Module &M) {
  return M.getModuleFlag("EnableSplitLTOUnit") || M.getModuleFlag("ThinLTO");
}

/// One function's array. Entries are known by the index of their first word.
class DescriptorEmitter::Table {
public:
  Table(DescriptorEmitter &Emitter, Function &F)
      : Emitter(Emitter), F(F), Word(Type::getInt32Ty(F.getContext())) {}

  /// struct Site { Frame Innermost; Relative<char> Callee; };
  unsigned addSite(const CallBase &Call, uint32_t Flags) {
    if (Call.hasFnAttr(HidesFrameAttribute))
      Flags |= abi::HiddenFrame;
    const unsigned Index =
        addFrame(Call.getDebugLoc(), Emitter.Hints.hintOfCall(Call), Flags);
    addReference(Emitter.calleeName(Call));
    return Index;
  }

  void finish() {
    auto *Type = ArrayType::get(Word, Words.size());
    Array =
        new GlobalVariable(Emitter.M, Type, true, GlobalValue::PrivateLinkage,
                           nullptr, "mprof.sites");
    Array->setAlignment(Align(alignof(abi::Site)));
    // LTO may inline the function elsewhere and then discard its comdat.
    if (!isForLinkTimeOptimisation(Emitter.M))
      Array->setComdat(F.getComdat());
    for (const auto &[Index, Target] : References)
      Words[Index] = relativeOffset(*Array, Index, Target);
    Array->setInitializer(ConstantArray::get(Type, Words));
  }

  Constant *addressOf(unsigned Index) const {
    return addressOfWord(*Array, Index);
  }

private:
  struct FunctionEntry {
    unsigned Index;
    bool Hidden;
  };

  void addNumber(uint32_t Number) {
    Words.push_back(ConstantInt::get(Word, Number));
  }

  void addReference(Constant *Target) {
    if (Target)
      References.emplace_back(Words.size(), Target);
    addNumber(0);
  }

  void addReference(std::optional<unsigned> Index) {
    addNumber(Index ? (*Index - Words.size()) * sizeof(uint32_t) : 0);
  }

  /// struct Function { Relative<char> Name, File; };
  FunctionEntry functionAt(const DILocation *At) {
    const DISubprogram *Subprogram =
        At ? At->getScope()->getSubprogram() : F.getSubprogram();
    const DIFile *File = Subprogram ? Subprogram->getFile() : nullptr;
    if (At)
      File = At->getFile();
    auto [Entry, IsNew] = Functions.try_emplace({Subprogram, File});
    if (!IsNew)
      return Entry->second;

    const StringRef BareName = Subprogram ? Subprogram->getName() : "";
    StringRef Symbol = Subprogram ? Subprogram->getLinkageName() : "";
    if (Symbol.empty())
      Symbol = Subprogram == F.getSubprogram() ? F.getName() : BareName;
    Entry->second = {static_cast<unsigned>(Words.size()),
                     isHiddenFunction(Symbol, BareName)};
    addReference(Emitter.functionName(Symbol));
    addReference(Emitter.fileName(File));
    return Entry->second;
  }

  /// struct Frame { Relative<Function> In; uint32_t Line;
  ///                Relative<Frame> Caller; Relative<Hint> Hint; };
  unsigned addFrame(const DILocation *At, Constant *Hint, uint32_t Flags = 0) {
    std::optional<unsigned> Caller;
    if (At && At->getInlinedAt())
      Caller = inlinedFrame(*At->getInlinedAt());
    const FunctionEntry In = functionAt(At);
    const unsigned Index = Words.size();
    addReference(In.Index);
    addNumber((At ? At->getLine() & abi::LineBits : 0) | Flags |
              (In.Hidden ? abi::HiddenFrame : 0));
    addReference(Caller);
    addReference(Hint);
    return Index;
  }

  unsigned inlinedFrame(const DILocation &At) {
    if (const auto Known = InlinedFrames.find(&At);
        Known != InlinedFrames.end())
      return Known->second;
    const unsigned Index = addFrame(&At, Emitter.Hints.hintOfInlinedCall(At));
    InlinedFrames[&At] = Index;
    return Index;
  }

  DescriptorEmitter &Emitter;
  Function &F;
  IntegerType *Word;
  GlobalVariable *Array = nullptr;
  SmallVector<Constant *, 64> Words;
  SmallVector<std::pair<unsigned, Constant *>, 16> References;
  DenseMap<std::pair<const DISubprogram *, const DIFile *>, FunctionEntry>
      Functions;
  DenseMap<const DILocation *, unsigned> InlinedFrames;
};

DescriptorEmitter::DescriptorEmitter(Module &M, HintEmitter &Hints,
                                     const CallSelector &Selector)
    : M(M), Hints(Hints), Selector(Selector) {}

SiteMap DescriptorEmitter::emit(Function &F, const SelectedCalls &Selected) {
  SmallVector<CallBase *> Calls = Selected.Framed;
  Calls.append(Selected.Allocations);
  Table Descriptors(*this, F);
  SmallVector<unsigned> Indices;
  const SmallPtrSet<const CallBase *, 4> TypedTailCalls(
      Selected.JumpsWhenLooping.begin(), Selected.JumpsWhenLooping.end());
  for (const CallBase *Call : Calls)
    Indices.push_back(Descriptors.addSite(
        *Call, TypedTailCalls.contains(Call) ? abi::TypedTailCall : 0));
  Descriptors.finish();
  SiteMap Sites;
  for (const auto [Call, Index] : zip_equal(Calls, Indices))
    Sites[Call] = Descriptors.addressOf(Index);
  return Sites;
}

/// The linker keeps one copy of equal strings.
Constant *DescriptorEmitter::text(StringRef Text) {
  Constant *&Known = Texts[Text];
  if (!Known) {
    Constant *Data = ConstantDataArray::getString(M.getContext(), Text);
    auto *Global =
        new GlobalVariable(M, Data->getType(), true,
                           GlobalValue::PrivateLinkage, Data, "mprof.name");
    Global->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
    Global->setAlignment(Align(1));
    Known = Global;
  }
  return Known;
}

Constant *DescriptorEmitter::functionName(StringRef Symbol) {
  Constant *&Known = FunctionNames[Symbol];
  if (!Known)
    Known = text(sourceFunctionName(Symbol));
  return Known;
}

Constant *DescriptorEmitter::fileName(const DIFile *File) {
  Constant *&Known = FileNames[File];
  if (Known)
    return Known;
  // The iterator over compile units passes over those that emit no DWARF.
  const NamedMDNode *Units = M.getNamedMetadata("llvm.dbg.cu");
  if (!File || !Units || Units->getNumOperands() == 0)
    return Known = text(M.getSourceFileName());
  const auto *Unit = cast<DICompileUnit>(Units->getOperand(0));
  return Known = text(sourceFileName(*File, Unit->getDirectory()));
}

Constant *DescriptorEmitter::calleeName(const CallBase &Call) {
  const auto *Named = dyn_cast<GlobalValue>(Call.getCalledOperand());
  const Function *Callee = calleeOf(Call);
  if (!Named || !Callee || Callee->isIntrinsic() ||
      Selector.alwaysHasFrame(*Callee) ||
      isHiddenFunction(Callee->getName(), ""))
    return nullptr;
  if (isMappingForAllocator(Call))
    return text("[mmap for an allocator]");
  return functionName(Callee->getName());
}

} // namespace mprof::pass
