//===- Shapes.cpp - Where the module's pointers are, for scans ------------===//

#include "instrument/Shapes.h"

#include "encoding/HintEncoding.h"
#include "encoding/ShapeEncoding.h"
#include "hints/Hints.h"
#include "instrument/Descriptors.h"
#include "support/Annotations.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace mprof::pass {
namespace {

constexpr StringLiteral KeptRecordsName = "mprof.shapes";

uint64_t bytesOfVariable(const GlobalVariable &Variable) {
  return Variable.getDataLayout().getTypeAllocSize(Variable.getValueType());
}

/// The token becomes debug information that no compile unit lists. That is the
/// one thing that stays with a variable's pieces when the optimiser splits it,
/// and that never changes what the optimiser does.
void attachToken(GlobalVariable &Variable, StringRef Token) {
  DIBuilder Builder(*Variable.getParent());
  DIType *Bytes = Builder.createBasicType("", 8 * bytesOfVariable(Variable),
                                          dwarf::DW_ATE_unsigned);
  Variable.addDebugInfo(Builder.createGlobalVariableExpression(
      nullptr, Token, "", nullptr, 0, Bytes, /*IsLocalToUnit=*/true));
}

bool isToken(const DIGlobalVariableExpression *Attached) {
  return Attached->getVariable()->getName().starts_with(VariableTokenPrefix);
}

SmallVector<DIGlobalVariableExpression *, 2>
debugInfoOf(const GlobalVariable &Variable) {
  SmallVector<DIGlobalVariableExpression *, 2> Attached;
  Variable.getDebugInfo(Attached);
  return Attached;
}

/// Whether constants can say where variables are without hindering LTO. Back
/// ends but x86's merge variables, and sanitizers move them, which breaks the
/// association. Only a function would show that a sanitizer is to come.
bool mayRecordAddresses(const Module &M) {
  return Triple(M.getTargetTriple()).isX86() && !isForLinkTimeOptimisation(M) &&
         !all_of(M, [](const Function &F) { return F.isDeclaration(); });
}

/// Whether the linker can work out its distance from a constant.
bool hasFixedPlace(const GlobalVariable &Variable) {
  return !Variable.isThreadLocal() && !Variable.hasCommonLinkage() &&
         !Variable.hasSection() && Variable.getAddressSpace() == 0;
}

/// GNU `as` cannot tie a section to a name in quotes, such as a lambda's `$_0`.
bool hasPlainSymbol(const GlobalVariable &Variable) {
  return all_of(Variable.getName(),
                [](char C) { return isAlnum(C) || C == '_' || C == '.'; });
}

/// A shapes::VariableAddress, which the linker drops along with the variable.
GlobalValue *emitAddress(GlobalVariable &Variable, shapes::Id Record,
                         shapes::Id File) {
  Module &M = *Variable.getParent();
  Type *Word = Type::getInt64Ty(M.getContext());
  ArrayType *Layout = ArrayType::get(Word, 2);
  auto *Address =
      new GlobalVariable(M, Layout, /*isConstant=*/true,
                         GlobalValue::PrivateLinkage, nullptr, "mprof.address");
  // Even an object made for an executable may be linked into a library, where
  // there is no distance to a symbol that another module may replace.
  Constant *Own = &Variable;
  if (!Variable.hasLocalLinkage())
    Own = GlobalAlias::create(GlobalValue::PrivateLinkage, "mprof.own",
                              &Variable);
  Address->setInitializer(ConstantArray::get(
      Layout, {ConstantExpr::getSub(ConstantExpr::getPtrToInt(Own, Word),
                                    ConstantExpr::getPtrToInt(Address, Word)),
               ConstantInt::get(Word, Record)}));
  Address->setSection(shapes::AddressSection);
  Address->setAlignment(Align(alignof(shapes::VariableAddress)));
  // `ld -r` joins sections of one name unless they are in groups, and GNU `as`
  // takes only a group that is merged by its name.
  Address->setComdat(
      Variable.hasComdat()
          ? Variable.getComdat()
          : M.getOrInsertComdat("mprof.address." + utohexstr(File ^ Record)));
  Address->setMetadata(
      LLVMContext::MD_associated,
      MDNode::get(M.getContext(), ValueAsMetadata::get(&Variable)));
  return Address;
}

class ShapeEmitter {
public:
  ShapeEmitter(Module &M, const NamedMDNode &Kept)
      : M(M), RecordsAddresses(mayRecordAddresses(M)),
        File(shapes::hashOf(getUniqueModuleId(&M) +
                            sys::path::filename(M.getSourceFileName()).str())) {
    for (const MDNode *Carried : Kept.operands())
      shapes::forEachRecord(cast<MDString>(Carried->getOperand(0))->getString(),
                            [this](std::string_view Text) { index(Text); });
  }

  void emit() {
    // The loop adds constants, which it passes over.
    for (GlobalVariable &Global : M.globals()) {
      if (const StringRef Type = encodedTypeIn(Global); !Type.empty())
        addBlockType(Type);
      else if (!Global.isConstant() && !Global.isDeclarationForLinker())
        addVariable(Global);
    }
    while (!Pending.empty())
      addShape(Pending.pop_back_val());
    if (!Addresses.empty())
      appendToCompilerUsed(M, Addresses);
    // IR has no way to ask for a section that is not loaded.
    if (!Assembly.empty())
      M.appendModuleInlineAsm((".pushsection " + Twine(shapes::RecordSection) +
                               ",\"MS\",%progbits,1\n" + Assembly +
                               ".popsection")
                                  .str());
  }

private:
  void index(std::string_view Text) {
    if (const shapes::Id Self = shapes::idOfShape(Text))
      Shapes[Self].push_back(Text);
    else if (const auto Block = shapes::decode<shapes::BlockRecord>(Text))
      Blocks[Block->Key].push_back(*Block);
    else if (const auto Named = shapes::decode<shapes::VariableRecord>(Text))
      Tokens[Named->Symbol] = Named->Of;
  }

  void write(std::string_view Record) {
    raw_string_ostream Out(Assembly);
    Out << ".asciz \"";
    Out.write_escaped(Record) << "\"\n";
  }

  void addBlockType(StringRef Encoded) {
    const shapes::Id Key = shapes::keyOfType(nameOfEncodedType(Encoded),
                                             sizeOfEncodedType(Encoded));
    for (const shapes::BlockRecord &Block : std::exchange(Blocks[Key], {})) {
      write(shapes::encode(Block));
      Pending.push_back(Block.Of);
    }
  }

  void addVariable(GlobalVariable &Variable) {
    const auto Attached = debugInfoOf(Variable);
    const auto *Token = find_if(Attached, isToken);
    if (Token == Attached.end())
      return;
    Variable.removeDeadConstantUsers();
    const shapes::Id Of = Tokens.lookup((*Token)->getVariable()->getName());
    const uint64_t Size = bytesOfVariable(Variable);
    // The optimiser also shrinks variables to a flag.
    if (!Of || Size < sizeof(void *) ||
        (Variable.isDiscardableIfUnused() && Variable.use_empty()))
      return;
    const auto Piece = (*Token)->getExpression()->getFragmentInfo();
    const bool HasAddress =
        RecordsAddresses && hasFixedPlace(Variable) && hasPlainSymbol(Variable);
    const std::string Record = shapes::encode(shapes::VariableRecord{
        .Of = Of,
        .Offset = Piece ? Piece->OffsetInBits / 8 : 0,
        .Size = Size,
        .HasAddress = HasAddress,
        .IsLocal = Variable.hasLocalLinkage(),
        .Symbol = GlobalValue::dropLLVMManglingEscape(Variable.getName())});
    write(Record);
    Pending.push_back(Of);
    if (HasAddress)
      Addresses.push_back(emitAddress(Variable, shapes::hashOf(Record), File));
  }

  void addShape(shapes::Id Self) {
    for (const std::string_view Text : std::exchange(Shapes[Self], {})) {
      write(Text);
      if (const auto Shape = shapes::decode<shapes::ShapeRecord>(Text))
        for (const shapes::PartRecord &Part : Shape->Parts)
          Pending.push_back(Part.Of);
    }
  }

  Module &M;
  bool RecordsAddresses;
  shapes::Id File; ///< Tells its statics from those of other files.
  /// Records that are not written yet.
  DenseMap<shapes::Id, SmallVector<std::string_view, 1>> Shapes;
  DenseMap<shapes::Id, SmallVector<shapes::BlockRecord, 1>> Blocks;
  StringMap<shapes::Id> Tokens;
  SmallVector<shapes::Id> Pending;
  SmallVector<GlobalValue *> Addresses;
  std::string Assembly;
};

} // namespace

void keepShapes(Module &M) {
  takeAnnotations(M, VariableTokenPrefix, [](Constant &Target, StringRef Text) {
    if (auto *Variable = dyn_cast<GlobalVariable>(&Target))
      attachToken(*Variable, Text);
  });
  SmallSetVector<GlobalVariable *, 2> Carriers;
  takeAnnotations(M, ShapeRecordsPrefix, [&](Constant &Target, StringRef Text) {
    LLVMContext &Context = M.getContext();
    M.getOrInsertNamedMetadata(KeptRecordsName)
        ->addOperand(MDNode::get(
            Context,
            MDString::get(Context, Text.substr(ShapeRecordsPrefix.size()))));
    if (auto *Carrier = dyn_cast<GlobalVariable>(&Target))
      Carriers.insert(Carrier);
  });
  for (GlobalVariable *Carrier : Carriers) {
    // -fkeep-persistent-storage-variables lists it.
    if (!Carrier->use_empty())
      removeFromUsedLists(M, [&](Constant *Used) { return Used == Carrier; });
    Carrier->removeDeadConstantUsers();
    if (Carrier->use_empty())
      Carrier->eraseFromParent();
  }
}

void emitShapes(Module &M) {
  const NamedMDNode *Kept = M.getNamedMetadata(KeptRecordsName);
  if (Kept && M.getDataLayout().getPointerSize() == sizeof(void *))
    ShapeEmitter(M, *Kept).emit();
  forgetShapes(M);
}

void forgetShapes(Module &M) {
  if (NamedMDNode *Kept = M.getNamedMetadata(KeptRecordsName))
    Kept->eraseFromParent();
  for (GlobalVariable &Variable : M.globals()) {
    const auto Attached = debugInfoOf(Variable);
    if (none_of(Attached, isToken))
      continue;
    Variable.eraseMetadata(LLVMContext::MD_dbg);
    for (DIGlobalVariableExpression *Other : Attached)
      if (!isToken(Other))
        Variable.addDebugInfo(Other);
  }
}

} // namespace mprof::pass
