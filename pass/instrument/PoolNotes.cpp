//===- PoolNotes.cpp - The calls of pool_abi.h ----------------------------===//

#include "instrument/PoolNotes.h"

#include "support/Attributes.h"
#include "support/LLVMCompat.h"
#include "support/RuntimeCalls.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace mprof::pass {
namespace {

/// Which of `Total` arguments the parameter at `Index` became. That is certain
/// when counting from the front and from the back leaves one answer.
std::optional<int> positionOf(ArrayRef<PoolParameter> Parameters, size_t Index,
                              int Total) {
  int Least = 0, Most = 0;
  for (const PoolParameter &Before : Parameters.take_front(Index)) {
    Least += Before.LeastArguments;
    Most += Before.MostArguments;
  }
  if (Least != Most) {
    int Earliest = Total, Latest = Total;
    for (const PoolParameter &Rest : Parameters.drop_front(Index)) {
      Earliest -= Rest.MostArguments;
      Latest -= Rest.LeastArguments;
    }
    Least = std::max(Least, Earliest);
    Most = std::min(Most, Latest);
  }
  return Least == Most && Least < Total ? std::optional(Least) : std::nullopt;
}

bool suits(PoolRole Role, const Type &Given) {
  if (Role == PoolRole::Size || Role == PoolRole::Count)
    return Given.isIntegerTy();
  return Role == PoolRole::PoolOutput ? Given.isPointerTy()
                                      : Given.isIntOrPtrTy();
}

/// An abi::PoolSection. Each object file has its own.
Constant *sectionOf(const PoolFunction &Named, IRBuilder<> &Builder) {
  Module &M = *Builder.GetInsertBlock()->getModule();
  const std::string Name = "__mprof_pool." + utohexstr(Named.id()) + "." +
                           utostr(Named.SectionFlags);
  if (GlobalVariable *Known = M.getNamedGlobal(Name))
    return Known;
  Constant *Fields = ConstantStruct::getAnon(
      {ConstantPointerNull::get(Builder.getPtrTy()),
       Builder.CreateGlobalString(Named.Section, "mprof.name"),
       Builder.getInt32(Named.SectionFlags)});
  return new GlobalVariable(M, Fields->getType(), /*isConstant=*/false,
                            GlobalValue::PrivateLinkage, Fields, Name);
}

/// A status of zero is success, as are `true` and a pointer.
Value *hasSucceeded(IRBuilder<> &Builder, Value *Result) {
  if (!Result || !Result->getType()->isIntOrPtrTy())
    return Builder.getTrue();
  const Type &Kind = *Result->getType();
  return Kind.isPointerTy() || Kind.isIntegerTy(1)
             ? Builder.CreateIsNotNull(Result)
             : Builder.CreateIsNull(Result);
}

} // namespace

std::optional<PoolNotes> PoolNotes::of(const PoolFunction &Named,
                                       ArrayRef<Value *> Arguments,
                                       Type &Result) {
  PoolNotes Notes(Named);
  for (const auto [Index, Parameter] : enumerate(Named.Parameters)) {
    if (Parameter.Role == PoolRole::Ignored)
      continue;
    const std::optional<int> Position =
        positionOf(Named.Parameters, Index, static_cast<int>(Arguments.size()));
    if (!Position || !suits(Parameter.Role, *Arguments[*Position]->getType()))
      return std::nullopt;
    Notes.Given.emplace_back(Parameter.Role, Arguments[*Position]);
  }
  const bool ReturnsPool = Named.Verb == PoolVerb::Create &&
                           !Notes.given(PoolRole::Pool) &&
                           !Notes.given(PoolRole::PoolOutput);
  if ((yieldsBlock(Named.Verb) || ReturnsPool) && !Result.isPointerTy())
    return std::nullopt;
  return Notes;
}

Value *PoolNotes::given(PoolRole Role) const {
  for (const auto &[Its, Argument] : Given)
    if (Its == Role)
      return Argument;
  return nullptr;
}

Value *PoolNotes::word(IRBuilder<> &Builder, PoolRole Role) const {
  Value *Word = given(Role);
  if (!Word)
    return ConstantPointerNull::get(Builder.getPtrTy());
  return Word->getType()->isPointerTy()
             ? Word
             : Builder.CreateIntToPtr(Word, Builder.getPtrTy());
}

Value *PoolNotes::size(IRBuilder<> &Builder) const {
  Type *Size = Builder.getInt64Ty();
  Value *Bytes = Builder.CreateZExt(given(PoolRole::Size), Size);
  Value *Count = given(PoolRole::Count);
  return Count ? Builder.CreateMul(Bytes, Builder.CreateZExt(Count, Size))
               : Bytes;
}

CallInst *PoolNotes::note(IRBuilder<> &Builder, StringRef Event,
                          ArrayRef<Value *> Arguments) const {
  SmallVector<Value *> All = {sectionOf(Named, Builder)};
  append_range(All, Arguments);
  CallInst *Note = callRuntime(Builder, ("__mprof_pool_" + Event).str(), All);
  // A C99 `inline` function may link only because it is always inlined.
  Note->addFnAttr(Attribute::get(Note->getContext(), "call-inline-cost", "0"));
  // A jump would leave the note without its site.
  Note->setTailCallKind(CallInst::TCK_NoTail);
  // A function could make no more tail calls once its local pool had escaped.
  // The runtime keeps these addresses only as keys.
  for (unsigned I = 1; I < All.size(); ++I)
    if (All[I]->getType()->isPointerTy())
      setNotCaptured(*Note, I);
  return Note;
}

void PoolNotes::noteWithoutBlock(IRBuilder<> &Builder, StringRef Event,
                                 ArrayRef<Value *> Arguments) const {
  note(Builder, Event, Arguments)
      ->addFnAttr(Attribute::get(Builder.getContext(), NoBlockAttribute));
}

void PoolNotes::addBefore(IRBuilder<> &Builder) {
  if (Named.Verb == PoolVerb::Destroy) {
    noteWithoutBlock(Builder, "destroying", {word(Builder, PoolRole::Pool)});
  } else if (Named.Verb == PoolVerb::Free) {
    noteWithoutBlock(
        Builder, "free",
        {word(Builder, PoolRole::Pool), word(Builder, PoolRole::Block)});
  } else if (Named.Verb == PoolVerb::Realloc) {
    BasicBlock &Entry = Builder.GetInsertBlock()->getParent()->getEntryBlock();
    Resize = IRBuilder<>(&Entry, Entry.begin())
                 .CreateAlloca(ArrayType::get(Builder.getInt64Ty(),
                                              sizeof(abi::PoolResize) /
                                                  sizeof(uint64_t)));
    noteWithoutBlock(Builder, "resizing",
                     {word(Builder, PoolRole::Pool),
                      word(Builder, PoolRole::Block), Resize});
  }
}

CallInst *PoolNotes::addAfter(IRBuilder<> &Builder, Value *Result) {
  switch (Named.Verb) {
  case PoolVerb::Alloc:
    return note(Builder, "alloc",
                {word(Builder, PoolRole::Pool), Result, size(Builder)});
  case PoolVerb::Realloc:
    return note(Builder, "resized",
                {word(Builder, PoolRole::Pool), Result, size(Builder), Resize});
  case PoolVerb::Free:
    break;
  case PoolVerb::Reset:
    noteWithoutBlock(Builder, "reset", {word(Builder, PoolRole::Pool)});
    break;
  case PoolVerb::Destroy:
    noteWithoutBlock(Builder, "destroyed", {word(Builder, PoolRole::Pool)});
    break;
  case PoolVerb::Create:
    addCreated(Builder, Result);
    break;
  }
  return nullptr;
}

void PoolNotes::addOnUnwind(IRBuilder<> &Builder) {
  // No block for a size that is not zero is a failure.
  noteWithoutBlock(Builder, "resized",
                   {word(Builder, PoolRole::Pool),
                    ConstantPointerNull::get(Builder.getPtrTy()),
                    Builder.getInt64(1), Resize});
}

void PoolNotes::addCreated(IRBuilder<> &Builder, Value *Result) {
  // After a failure, the output may be another pool, or not there to read.
  const DebugLoc At = Builder.getCurrentDebugLocation();
  Value *Succeeded = hasSucceeded(Builder, Result);
  Builder.SetInsertPoint(SplitBlockAndInsertIfThen(
      Succeeded, Builder.GetInsertPoint(), /*Unreachable=*/false));
  Builder.SetCurrentDebugLocation(At);
  Value *Pool = Result;
  if (Value *Output = given(PoolRole::PoolOutput))
    Pool = Builder.CreateLoad(Builder.getPtrTy(), Output);
  else if (given(PoolRole::Pool))
    Pool = word(Builder, PoolRole::Pool);
  noteWithoutBlock(Builder, "created", {Pool, word(Builder, PoolRole::Parent)});
}

} // namespace mprof::pass
