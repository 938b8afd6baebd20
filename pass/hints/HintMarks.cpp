//===- HintMarks.cpp - Keeping a hint with its call -----------------------===//

#include "hints/HintMarks.h"

#include "hints/HintSources.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace mprof::pass {
namespace {

constexpr StringLiteral TableName = "mprof.hints";

/// Holds the hint of a call that has no location, as in a `nodebug` function.
constexpr StringLiteral AttachmentName = "mprof.hint";

/// Keys lie from here to twice this, so that no real line is taken for one.
constexpr uint32_t FirstKey = 1U << 30;

} // namespace

HintMarks::HintMarks(Module &M) : M(M) {
  const NamedMDNode *Table = M.getNamedMetadata(TableName);
  if (!Table)
    return;
  for (const MDNode *Entry : Table->operands()) {
    const auto *Key = mdconst::extract<ConstantInt>(Entry->getOperand(0));
    Hints[Key->getZExtValue()] = cast<MDString>(Entry->getOperand(1));
  }
}

// A hash, so that keys stay right when modules are linked.
uint32_t HintMarks::keyOf(MDString *Hint) {
  for (uint64_t Hash = xxh3_64bits(Hint->getString());; ++Hash) {
    const auto Key = static_cast<uint32_t>(FirstKey + Hash % FirstKey);
    const auto [Entry, IsNew] = Hints.try_emplace(Key, Hint);
    if (IsNew) {
      auto *Number = ConstantInt::get(Type::getInt32Ty(M.getContext()), Key);
      M.getOrInsertNamedMetadata(TableName)->addOperand(
          MDNode::get(M.getContext(), {ConstantAsMetadata::get(Number), Hint}));
    }
    if (Entry->second == Hint)
      return Key;
  }
}

void HintMarks::mark(CallBase &Call, StringRef Hint) {
  LLVMContext &Context = M.getContext();
  MDString *Text = MDString::get(Context, Hint);
  Call.addFnAttr(Attribute::NoMerge);
  const DILocation *At = Call.getDebugLoc();
  if (!At) {
    Call.setMetadata(AttachmentName, MDNode::get(Context, Text));
    return;
  }
  TempMDNode Moved = At->clone();
  Moved->replaceOperandWith(0, DILexicalBlock::get(Context, At->getScope(),
                                                   At->getFile(), keyOf(Text),
                                                   /*Column=*/0));
  Call.setDebugLoc(
      cast<DILocation>(MDNode::replaceWithUniqued(std::move(Moved))));
}

const MDString *HintMarks::find(const CallBase &Call) const {
  if (const MDNode *Attached = Call.getMetadata(AttachmentName))
    return cast<MDString>(Attached->getOperand(0));
  const DILocation *At = Call.getDebugLoc();
  return At ? find(*At) : nullptr;
}

const MDString *HintMarks::find(const DILocation &At) const {
  // A discriminator wraps the scope once more.
  const auto *Block =
      dyn_cast<DILexicalBlock>(At.getScope()->getNonLexicalBlockFileScope());
  if (!Block || Block->getLine() / FirstKey != 1)
    return nullptr;
  return Hints.lookup(Block->getLine());
}

const MDString *HintMarks::findInEffect(const CallBase &Call) {
  const MDString *Marked = find(Call);
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclarationForLinker() ||
      (Marked && decodeHint(Marked->getString()).Head.Flags & abi::NamedByUser))
    return Marked;
  const auto [Entry, IsNew] = OfLibrary.try_emplace(Callee);
  if (IsNew)
    if (const auto Known = hintOfLibraryFunction(Callee->getName()))
      Entry->second = MDString::get(M.getContext(), encodeHint(*Known));
  if (!Entry->second)
    return Marked;
  const abi::PoolId Pool =
      Marked ? decodeHint(Marked->getString()).Pool : abi::NoPool;
  if (!Pool)
    return Entry->second;
  Hint Both = decodeHint(Entry->second->getString());
  Both.placeWithin(Pool);
  return MDString::get(M.getContext(), encodeHint(Both));
}

Hint HintMarks::hintInEffect(const CallBase &Call) {
  const MDString *Encoded = findInEffect(Call);
  return Encoded ? decodeHint(Encoded->getString()) : Hint();
}

void HintMarks::eraseTable() {
  if (NamedMDNode *Table = M.getNamedMetadata(TableName))
    M.eraseNamedMetadata(Table);
}

} // namespace mprof::pass
