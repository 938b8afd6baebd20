//===- TypeResolution.cpp - From a stack's hints to a type ----------------===//
//
// A type has three possible sources. In order of rank: MEMPROF_TYPED, a `new`
// or `sizeof` that reaches the block's size, and the pointer that receives the
// block. Each counts only if the block's size suits the type.
//
//===----------------------------------------------------------------------===//

#include "types/TypeResolution.h"

#include "types/TypeImport.h"
#include "types/TypedSize.h"

namespace mprof::rt {

struct Typing {
  /// Those of the innermost call.
  TypedSizes Arguments = {};
  /// The size of a block that the callee makes with no further frame.
  TypedSize Block = {};
  /// What the pointer that receives the block points to.
  const Type *Cast = nullptr;
  /// The type of a MEMPROF_TYPED around this call or one further out.
  const Type *Named = nullptr;
  abi::Signature Callee = 0;
  abi::Fit CastFit = abi::Fit::Array;
  /// Every frame since the MEMPROF_TYPED passes the block on, so it is the
  /// macro's value and not a side allocation.
  bool YieldsNamed = false;
  bool OnlyThroughNew = false;

  uint64_t hash() const {
    uint64_t Hash = hashOf(Block.hash(), Cast, Named, Callee);
    for (const TypedSize &Argument : Arguments)
      Hash = hashOf(Hash, Argument.hash());
    return Hash;
  }
  bool operator==(const Typing &) const = default;
};

namespace {

using abi::Shape;

constinit InternTable<Typing> KnownTypings;

const Typing *intern(const Typing &Wanted) {
  const bool SaysNothing = !Wanted.Cast && !Wanted.Named && !Wanted.Block.Of &&
                           Wanted.Arguments == TypedSizes{};
  return SaysNothing ? nullptr : KnownTypings.intern(Wanted);
}

/// The part of `Outer` that is about the block of the hinted call. A block that
/// is not passed on is not the one that the outer call's sizes describe.
Typing inheritedBy(const abi::Hint &Hint, const Typing &Outer) {
  if (!(Hint.Flags & abi::PassesOn))
    return {.Named = Outer.Named};
  if (Hint.Caller == Outer.Callee)
    return Outer;
  if (!(Hint.Flags & abi::InOperatorNew))
    return {.Named = Outer.Named};
  // A library has called `operator new`, with what we take for its block's
  // size.
  Typing Reached = Outer;
  Reached.Arguments = {Outer.Block};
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

BlockType typeFromCast(const Typing &Context, uint64_t Size) {
  const Type *Cast = Context.Cast;
  const TypedSize &Block = Context.Block;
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

BlockType typeFromSource(const Typing &Context, Origin From, uint64_t Size) {
  if (Context.Block.Of)
    return typeFromSize(Context.Block, Size);
  // Unknown code makes blocks of all kinds, some by chance of the right size.
  if (isOtherCall(From) && !Context.Block.Requested)
    return NoTypeAtAnySize;
  return typeFromCast(Context, Size);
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
  Inner.OnlyThroughNew = Hint->Flags & abi::OnlyThroughNew;
  Inner.Arguments = {};
  for (const abi::Argument &Argument :
       std::span(Hint->arguments(), Hint->ArgumentCount))
    Inner.Arguments[Argument.Index] = evaluate(Argument, Inherited.Arguments);

  if (Hint->Flags & abi::NamedByUser) {
    takeCast(*Hint, Inner);
    Inner.Named = Inner.Cast;
    Inner.YieldsNamed = Inner.Named != nullptr;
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
  for (TypedSize &Argument : Inner.Arguments)
    Argument = onlyIfExact(Argument);
  return intern(Inner);
}

const Type *typeNamedByUser(const Typing *Context) {
  return Context && Context->YieldsNamed ? Context->Named : nullptr;
}

BlockType typeOfBlock(const Typing *Context, Origin From, uint64_t Size) {
  if (!Context ||
      (Context->OnlyThroughNew && From == Origin::OtherCallWithoutNew))
    return NoTypeAtAnySize;
  if (!Context->Named)
    return typeFromSource(*Context, From, Size);
  if (const BlockType Named = typeFromUser(*Context, Size); Named.Type)
    return Named;
  BlockType Found = typeFromSource(*Context, From, Size);
  // The user's type may fit another size.
  Found.Step = 0;
  return Found;
}

} // namespace mprof::rt
