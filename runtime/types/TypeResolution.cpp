//===- TypeResolution.cpp - From a stack's hints to a type ----------------===//
//
// A type has three possible sources. In order of rank: MEMPROF_TYPED, a `new`
// or `sizeof` that reaches the block's size, and the pointer that receives the
// block. Each counts only if the block's size suits the type.
//
//===----------------------------------------------------------------------===//

#include "types/TypeResolution.h"

#include "types/TypeImport.h"
#include "types/Typing.h"

#include "memprof/profile_format.h"

#include <algorithm>

namespace mprof::rt {

namespace {

using abi::Shape;

constinit InternTable<Typing> KnownTypings;

const Typing *intern(const Typing &Wanted) {
  const bool SaysNothing = !Wanted.Cast && !Wanted.Result && !Wanted.Named &&
                           !Wanted.Block.Of && Wanted.Arguments == TypedSizes{};
  return SaysNothing ? nullptr : KnownTypings.intern(Wanted);
}

/// The size of a block that may not be the one that the call returns.
TypedSize sizeOfAnyBlock(const Typing &Context) {
  return Context.MoreFlags & abi::ChecksResult ? onlyIfExact(Context.Block)
                                               : Context.Block;
}

/// The sizes of `Outer`, without what its pointer says of another block.
Typing elementsOf(const Typing &Outer) {
  Typing Elements = {.Arguments = Outer.Arguments, .Named = Outer.Named};
  for (TypedSize &Argument : Elements.Arguments)
    Argument.Requested = false;
  return Elements;
}

/// The part of `Outer` that is about the block of the hinted call. A block that
/// is not passed on is not the one that the outer call's sizes describe.
Typing inheritedBy(const abi::Hint &Hint, const Typing &Outer) {
  if (Hint.MoreFlags & abi::HandsOnElements && Hint.Caller == Outer.Callee &&
      !Outer.EndsUnseen)
    return elementsOf(Outer);
  if (!(Hint.Flags & abi::PassesOn))
    return {.Named = Outer.Named};
  if (Hint.Caller == Outer.Callee)
    return Outer;
  if (!(Hint.Flags & abi::InOperatorNew))
    return {.Named = Outer.Named};
  // A library has called `operator new`, with what we take for its block's
  // size.
  Typing Reached = Outer;
  Reached.Arguments = {sizeOfAnyBlock(Outer)};
  return Reached;
}

/// The size that a callee of unknown code probably asks for.
TypedSize guessBlockSize(const abi::Hint &Hint, const TypedSizes &Arguments) {
  TypedSize Guess;
  unsigned Integers = 0;
  for (unsigned I = 0; I < abi::MaxArguments; ++I) {
    if (!(Hint.Callee >> I & 1))
      continue;
    ++Integers;
    const TypedSize &Argument = Arguments[I];
    if (Guess.Of && Argument.Of && Guess.Of != Argument.Of)
      return {};
    if (Argument.Of || (!Guess.Of && Argument.Requested))
      Guess = Argument;
  }
  if (!(Hint.Flags & abi::ResemblesAllocator))
    return Hint.Flags & abi::ReturnsRawMemory ? onlyIfExact(Guess)
                                              : TypedSize{};
  return Integers > 1 && Guess.isOneObject() ? repeated(Guess) : Guess;
}

/// Makes this hint's pointer the block's, in place of any further out, and
/// marks this call's arguments as what that pointer asked for.
void takeCast(const abi::Hint &Hint, Typing &Inner) {
  Inner.Cast = importType(Hint.Cast.get());
  Inner.CastFit = Hint.CastFit;
  for (TypedSize &Argument : Inner.Arguments) {
    if (!Argument.Of && !Argument.isConstant())
      Argument = {};
    Argument.Requested = true;
  }
}

bool isAnyRequested(const TypedSizes &Arguments) {
  for (const TypedSize &Argument : Arguments)
    if (Argument.Requested)
      return true;
  return false;
}

/// A Step of one lets the caller reuse the answer for larger blocks.
constexpr BlockType NoTypeAtAnySize = {.Step = 1};

BlockType withTrailingStorage(const Type *Header) {
  return {.Type = Header, .Step = 1};
}

/// As many whole objects as fit `Size`, if no more than `Spare` is left over.
BlockType arrayOf(const Type *Element, uint64_t Size, uint32_t Overhead,
                  uint64_t Spare) {
  if (Size < Overhead || Element->Size == 0)
    return {};
  const uint64_t Rest = (Size - Overhead) % Element->Size;
  if (Rest > Spare)
    return {};
  return {Element, static_cast<uint32_t>(Overhead + Rest), true, Element->Size};
}

BlockType typeFromSize(const TypedSize &Block, uint64_t Size) {
  if (!Block.Of || Size < Block.Bytes + Block.Overhead)
    return {};
  if (Block.Form == Shape::Header)
    return withTrailingStorage(Block.Of);
  if (Block.Bytes == 0)
    return arrayOf(Block.Of, Size, Block.Overhead, Block.Slack);
  if (Size - Block.Bytes - Block.Overhead > Block.Slack)
    return {};
  if (Block.isOneObject())
    return {Block.Of};
  return {Block.Of, static_cast<uint32_t>(Size - Block.Bytes), true};
}

BlockType typeFromCast(const Typing &Context, const TypedSize &Block,
                       uint64_t Size) {
  const Type *Cast = Context.Cast;
  if (!Cast)
    return NoTypeAtAnySize;
  if (Size < Cast->Size + Block.Overhead)
    return {};
  const uint64_t Beyond = Size - Cast->Size - Block.Overhead;
  if (!Block.Requested || Context.CastFit == abi::Fit::Exact)
    return {Beyond <= Block.Slack ? Cast : nullptr};
  if (Context.CastFit == abi::Fit::Header)
    return withTrailingStorage(Cast);
  return arrayOf(Cast, Size, Block.Overhead, Block.Slack);
}

bool isFiller(const Type *Unit) { return Unit->Flags & format::Filler; }

/// Filler counts as what its pointer points to, if the size suits that.
BlockType typeInFiller(const Typing &Context, TypedSize Filler, uint64_t Size) {
  BlockType Units = typeFromSize(Filler, Size);
  const Type *Cast = Context.Cast;
  if (!Units.Type || !Cast || Cast->Size == 1 || isFiller(Cast))
    return Units;
  Filler.Requested = true;
  Filler.Slack += static_cast<uint32_t>(Filler.Of->Size - 1);
  const BlockType Contents = typeFromCast(Context, Filler, Size);
  Units.Step = 0;
  return Contents.Type ? Contents : Units;
}

/// Leaves to ResultTypes.h each block that it might give a type.
BlockType typeBeforeReturn(const Typing &Context, uint64_t Size) {
  for (unsigned I = 0; I < abi::MaxArguments; ++I)
    if (const TypedSize &Argument = Context.Arguments[I];
        Context.Callee >> I & 1 && (Argument.Of || Argument.Requested))
      return {.AwaitsResult = true};
  bool IsLarger = true;
  for (const Type *Pointee : {Context.Cast, Context.Result}) {
    if (Pointee && Size == Pointee->Size)
      return {.AwaitsResult = true};
    IsLarger &= !Pointee || Size > Pointee->Size;
  }
  return IsLarger ? NoTypeAtAnySize : BlockType{};
}

BlockType typeFromSource(const Typing &Context, Origin From, uint64_t Size) {
  if (Context.MoreFlags & abi::ChecksResult)
    return isOtherCall(From) ? typeBeforeReturn(Context, Size)
                             : typeFromSize(sizeOfAnyBlock(Context), Size);
  // Unknown code makes blocks of all kinds, some by chance of the right size.
  if (isOtherCall(From) && !Context.Block.Of && !Context.Block.Requested)
    return NoTypeAtAnySize;
  return typeOfRequest(Context, Context.Block, Size);
}

/// The C++ library's own exceptions, with their header: `bad_alloc`,
/// `length_error` and its kin, and a stream's failure.
constexpr std::array<uint64_t, 3> ExceptionSizes = {136, 144, 176};

/// A string stream's buffer starts above this.
constexpr uint64_t MaxLocaleObject = 512;

/// The block of a library function that makes text, and little else.
BlockType typeOfText(const Typing &Context, Origin From, uint64_t Size) {
  if (From == Origin::OtherCallWithoutNew)
    return NoTypeAtAnySize;
  if (Context.MoreFlags & abi::OnlyLargeBlocks && Size <= MaxLocaleObject)
    return {};
  BlockType Text = typeFromSize(Context.Block, Size);
  // Where `new` cannot be told from `malloc`, only the size shows an exception.
  if (From == Origin::OtherCall && Size <= ExceptionSizes.back()) {
    if (std::ranges::find(ExceptionSizes, Size) != ExceptionSizes.end())
      return {};
    Text.Step = 0;
  }
  return Text;
}

BlockType typeFromUser(const Typing &Context, uint64_t Size) {
  const Type *Named = Context.Named;
  const TypedSize &Block = Context.Block;
  // A side allocation keeps the type of its own `sizeof`, unless that is bytes.
  if (!Context.YieldsNamed && Block.Of && Block.Of->Size != 1)
    return {};
  if (Size < Named->Size + Block.Overhead)
    return {};
  if (Context.YieldsNamed && Context.CastFit == abi::Fit::Header)
    return {Named};
  const BlockType Array = arrayOf(Named, Size, Block.Overhead, Block.Slack);
  return Array.Type || !Context.YieldsNamed ? Array : BlockType{Named};
}

} // namespace

const Typing *enterCall(const Typing *Outer, const abi::Hint *Hint) {
  if (!Hint)
    return Outer && Outer->Named ? intern({.Named = Outer->Named}) : nullptr;
  if (Hint->Flags & abi::Transparent)
    return Outer;

  const Typing Inherited = Outer ? inheritedBy(*Hint, *Outer) : Typing{};
  Typing Inner = Inherited;
  Inner.Callee = Hint->Callee;
  Inner.Flags = Hint->Flags & (abi::ReturnsRawMemory | abi::ResemblesAllocator |
                               abi::OnlyThroughNew);
  Inner.MoreFlags = Hint->MoreFlags & ~abi::HandsOnElements;
  Inner.EndsUnseen = false;
  Inner.Result = nullptr;
  Inner.Arguments = {};
  for (const abi::Argument &Argument :
       std::span(Hint->arguments(), Hint->ArgumentCount))
    Inner.Arguments[Argument.Index] = evaluate(Argument, Inherited.Arguments);

  if (Hint->Flags & abi::NamedByUser) {
    takeCast(*Hint, Inner);
    Inner.Named = Inner.Cast;
    Inner.YieldsNamed = Inner.Named != nullptr;
  } else if (Hint->CastFit == abi::Fit::Result) {
    Inner.Result = importType(Hint->Cast.get());
  } else if (Hint->Cast.get() && !Inner.YieldsNamed &&
             !isAnyRequested(Inner.Arguments)) {
    takeCast(*Hint, Inner);
  }
  Inner.Block = Hint->SizeFactors
                    ? productOf(Inner.Arguments, Hint->SizeFactors)
                    : guessBlockSize(*Hint, Inner.Arguments);
  return intern(Inner);
}

const Typing *enterUnseenFrames(const Typing *Outer) {
  if (!Outer)
    return nullptr;
  Typing Inner = *Outer;
  Inner.EndsUnseen = true;
  for (TypedSize &Argument : Inner.Arguments)
    Argument = onlyIfExact(Argument);
  return intern(Inner);
}

const Type *typeNamedByUser(const Typing *Context) {
  return Context && Context->YieldsNamed ? Context->Named : nullptr;
}

BlockType typeOfRequest(const Typing &Context, const TypedSize &Asked,
                        uint64_t Size) {
  if (!Asked.Of)
    return typeFromCast(Context, Asked, Size);
  return isFiller(Asked.Of) ? typeInFiller(Context, Asked, Size)
                            : typeFromSize(Asked, Size);
}

BlockType typeOfBlock(const Typing *Context, Origin From, uint64_t Size) {
  if (!Context)
    return NoTypeAtAnySize;
  const BlockType Found = Context->Flags & abi::OnlyThroughNew
                              ? typeOfText(*Context, From, Size)
                              : typeFromSource(*Context, From, Size);
  if (!Context->Named || (Context->Flags & abi::OnlyThroughNew && !Found.Type))
    return Found;
  if (const BlockType Named = typeFromUser(*Context, Size); Named.Type)
    return Named;
  // The user's type may fit another size.
  return {Found.Type, Found.Overhead, Found.IsArray, 0, Found.AwaitsResult};
}

} // namespace mprof::rt
