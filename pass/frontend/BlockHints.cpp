//===- BlockHints.cpp - The hint of one call ------------------------------===//

#include "frontend/BlockHints.h"

#include "ast/Callees.h"
#include "ast/ElementSizes.h"
#include "frontend/ArgumentHints.h"
#include "frontend/SizeAnalysis.h"

using namespace clang;

namespace mprof::frontend {
namespace {

/// The count that `new[]` puts before the elements, in the Itanium ABI.
int64_t cookieOf(const ASTContext &Context, const CXXNewExpr &New) {
  const QualType Element = New.getAllocatedType();
  if (!New.isArray() ||
      (!New.doesUsualArrayDeleteWantSize() && !Element.isDestructedType()))
    return 0;
  return std::max(Context.getTypeSizeInChars(Context.getSizeType()),
                  Context.getPreferredTypeAlignInChars(Element))
      .getQuantity();
}

bool usesParameter(const SizeFormula &Size) { return Size.UsesParameter; }
bool isMixed(const SizeFormula &Size) { return Size.IsMixed; }

bool hasRealType(const SizeFormula &Size) { return Size.hasRealType(); }

bool isProduct(const SizeFormula &Size) {
  return Size.Terms.size() == 1 && !Size.Constant &&
         Size.Terms.front().Coefficient > 1;
}

/// `Count * sizeof(T)`, or a mere count. No cast of the block outranks these.
bool isPlainArray(const SizeFormula &Size) {
  return !Size.hasType() ||
         (Size.Terms.size() == 1 && !Size.Terms.front().IsOffset &&
          !Size.Constant && !Size.Slack);
}

constexpr const char *SizeOverBudget =
    "its size is too complex for the analysis budget";
constexpr const char *UsesOverBudget =
    "its pointer's uses are too complex for the analysis budget";
constexpr const char *TypeOverBudget =
    "its type's name is too long for the analysis budget";

/// A call that may yield a block, while its hint is put together.
struct Candidate {
  CallFacts Facts;
  pass::Hint Hint = {};
  SmallVector<SizeFormula, 2> Sizes = {};
  bool NamesType = false;
  bool Forwards = false;
  /// Set when a budget ran out: which, in words for the user.
  const char *OverBudget = nullptr;

  /// Drops all that was concluded, since what was not seen might overturn it.
  void giveUp(const char *Why) {
    OverBudget = Why;
    Facts.Uses = {};
    Facts.PassedAs = {};
    Facts.HandsOnElements = false;
    Hint.Arguments.clear();
    Hint.Types.clear();
    Hint.Head.Cast = {};
    NamesType = Forwards = false;
  }

  /// Which argument of an `operator new` is the size: a type-aware one takes a
  /// tag first.
  unsigned sizeOfNew() const { return Hint.Head.Callee & 1 ? 0 : 1; }

  bool anySize(bool (*Is)(const SizeFormula &)) const {
    return llvm::any_of(Sizes, Is);
  }

  /// Whether the size is a product, in one argument or as in `calloc`.
  bool hasCount() const {
    const auto IsFactor = [](const SizeFormula &Size) {
      return Size.fixedValue() != 1;
    };
    return anySize(isProduct) ||
           (Hint.Head.SizeFactors && llvm::count_if(Sizes, IsFactor) > 1);
  }
};

class HintBuilder {
public:
  HintBuilder(FunctionBody &Body, Unit &Shared)
      : Context(Body.Context), Body(Body), Shared(Shared), Types(Shared.Types) {
  }

  void describe(const Expr &E, const BlockUses &Uses, pass::SourceCall &Out) {
    if (const auto *Throw = dyn_cast<CXXThrowExpr>(&E)) {
      Out.Hint = encodeHint(pass::hintForBlocksOf(
          Types.describeException(Throw->getSubExpr()->getType()),
          abi::Shape::Header, 0));
      return;
    }
    if (&E == Body.FrameAllocation) {
      Out.Hint = encodeHint(hintForFrame(cast<CallExpr>(E)));
      return;
    }
    if (const auto Storage = Shared.Storage.hintOfMaker(E, Body)) {
      Out.Hint = encodeHint(*Storage);
      return;
    }

    Candidate Call = {{Context, Uses.IsIncomplete ? BlockUses() : Uses}};
    if (Call.Facts.Uses.IsPassedOn && Body.Function)
      Call.Facts.PassedAs = resultType();
    const auto *Plain = dyn_cast<CallExpr>(&E);
    if (Plain)
      addArguments(*Plain, Call);
    else
      addNew(cast<CXXNewExpr>(E), Call);
    if (Call.OverBudget)
      Call.giveUp(Call.OverBudget);
    else if (Uses.IsIncomplete && !isTypedWhateverItsUses(E, Call))
      Call.giveUp(UsesOverBudget);
    if (!addContents(E, Call))
      addCast(E, Call);
    addCaller(Call);
    if (Call.OverBudget && !Call.NamesType) {
      Out.WhyUntyped = Call.OverBudget;
      return;
    }

    if (Plain && !Call.Hint.Head.Cast.Offset)
      addResult(*Plain, Call);
    const bool IsAllocator =
        Call.Hint.Head.SizeFactors || (Plain && hasAllocatorName(*Plain));
    const bool IsRaw = Call.Hint.Head.Flags & abi::ReturnsRawMemory;
    if (Call.NamesType || Call.Forwards || Call.Hint.Head.Cast.Offset ||
        (Uses.IsPassedOn && (IsRaw || IsAllocator)))
      Out.Hint = encodeHint(Call.Hint);
    if (!Call.NamesType && IsAllocator && (IsRaw || Call.Hint.Head.SizeFactors))
      Out.WhyUntyped = whyUntyped(Call);
  }

private:
  /// The type of the pointer in which the function hands out a block.
  QualType resultType() const {
    const Prototype Enclosing(*Body.Function);
    if (const std::optional<unsigned> Output = Enclosing.outputParameter())
      return Enclosing.Parameters[*Output]->getPointeeType();
    return Enclosing.Result->isPointerType() ? Enclosing.Result
                                             : Context.VoidPtrTy;
  }

  bool isTypedWhateverItsUses(const Expr &E, const Candidate &Call) const {
    if (const auto *New = dyn_cast<CXXNewExpr>(&E))
      return !mayStandInForMalloc(*New);
    // Only a placement `new` outranks such a `sizeof`.
    return !Body.HasPlacementNew && Call.anySize(hasRealType) &&
           llvm::all_of(Call.Sizes, isPlainArray);
  }

  /// `new char[Size]`.
  bool mayStandInForMalloc(const CXXNewExpr &New) const {
    return New.getArraySize() &&
           isByte(elementTypeOf(Context, New.getAllocatedType()));
  }

  std::optional<SizeFormula> read(const Expr &Size) const {
    return formulaOf(Size, Body, Shared.Bodies, Shared.Constants);
  }

  abi::Relative<abi::Type> refer(QualType Type, Candidate &Call) {
    const std::string Encoded = Types.describe(Type);
    if (Encoded.empty())
      Call.OverBudget = TypeOverBudget;
    Call.NamesType = !Encoded.empty();
    return Call.Hint.refer(Encoded);
  }

  pass::Hint hintForFrame(const CallExpr &Allocation) {
    pass::Hint Hint = pass::hintForBlocksOf(
        Types.describeCoroutineFrame(*Body.Function), abi::Shape::Header, 0);
    Hint.Head.Callee = Prototype(Allocation).signature();
    Hint.Head.SizeFactors = sizeFactorsOf(Allocation.getDirectCallee());
    return Hint;
  }

  void addArgument(unsigned Index, ArgumentHint Argument, Candidate &Call) {
    abi::Argument &Facts = Argument.Facts;
    Facts.Index = static_cast<uint8_t>(Index);
    if (!Argument.Of.isNull())
      Facts.Of = refer(Argument.Of, Call);
    Call.Forwards |= Facts.Factors != 0;
    if (Facts.Form != abi::Shape::Number || Facts.Factors)
      Call.Hint.Arguments.push_back(Facts);
  }

  void addArguments(const CallExpr &E, Candidate &Call) {
    const Prototype Callee(E);
    abi::Hint &Head = Call.Hint.Head;
    Head.Callee = Callee.signature();
    Head.SizeFactors = sizeFactorsOf(E.getDirectCallee());
    if (Callee.Result->isVoidPointerType())
      Head.Flags |= abi::ReturnsRawMemory;
    if (resemblesAllocator(E))
      Head.Flags |= abi::ResemblesAllocator;
    if (!knownSizeFactorsOf(E.getDirectCallee()))
      Head.MoreFlags |= abi::ChecksResult;
    if (mayStoreElements(E))
      Head.MoreFlags |= abi::MayStore;
    if (growsContainer(E, Body.Function))
      Head.MoreFlags |= abi::Grows;
    Call.Facts.Resizes = hasAllocatorName(E) &&
                         llvm::any_of(Callee.Parameters, [](QualType Type) {
                           return Type->isVoidPointerType();
                         });

    SmallVector<std::pair<unsigned, SizeFormula>, 2> Integers;
    for (const auto [Index, Argument] :
         llvm::enumerate(argumentsOf(E).take_front(abi::MaxArguments))) {
      if (!(Head.Callee >> Index & 1))
        continue;
      const bool MayBeSize = !Head.SizeFactors || Head.SizeFactors >> Index & 1;
      const std::optional<SizeFormula> Read = read(*Argument);
      if (!Read && MayBeSize)
        Call.OverBudget = SizeOverBudget;
      SizeFormula Size = Read.value_or(SizeFormula::unknown());
      if (MayBeSize)
        Call.Sizes.push_back(Size);
      else if (const std::optional<int64_t> Alignment = Size.fixedValue())
        Size = SizeFormula::number(*Alignment);
      else
        continue;
      Integers.emplace_back(Index, std::move(Size));
    }
    const QualType Pointee = Call.Facts.pointee();
    Call.Facts.HandsOnElements = Call.Facts.PassedAs.isNull() &&
                                 (Pointee.isNull() || isByte(Pointee)) &&
                                 handsOnElements(E, Call.Sizes, Body.Function);
    for (const auto &[Index, Size] : Integers)
      addArgument(Index, hintForArgument(Size, Call.Facts), Call);
  }

  void addNew(const CXXNewExpr &New, Candidate &Call) {
    abi::Hint &Head = Call.Hint.Head;
    Head.Callee = Prototype(*New.getOperatorNew()).signature();
    Head.SizeFactors = sizeFactorsOf(New.getOperatorNew());
    Head.Flags |= abi::ReturnsRawMemory;
    if (!knownSizeFactorsOf(New.getOperatorNew()))
      Head.MoreFlags |= abi::ChecksResult;

    const SizeFormula One = formulaOfSizeof(Context, New.getAllocatedType());
    const Expr *Length = New.getArraySize().value_or(nullptr);
    const std::optional<SizeFormula> Read =
        Length ? read(*Length) : SizeFormula::number(1);
    if (!Read && mayStandInForMalloc(New))
      Call.OverBudget = SizeOverBudget;
    const SizeFormula Count = Read.value_or(SizeFormula::unknown());
    const QualType Element = elementTypeOf(Context, New.getAllocatedType());
    if (mayStandInForMalloc(New) && addRawNew(One * Count, Element, Call))
      return;

    ArgumentHint Objects = {Element};
    Objects.Facts.Form = abi::Shape::Array;
    Objects.Facts.Overhead = static_cast<uint32_t>(cookieOf(Context, New));
    if (const std::optional<int64_t> Elements = Count.fixedValue())
      Objects.Facts.Bytes = static_cast<uint32_t>(
          (One * SizeFormula::number(*Elements)).fixedValue().value_or(0));
    addArgument(Call.sizeOfNew(), Objects, Call);
  }

  /// `new char[Size]` may stand in for `malloc(Size)`. Returns false when
  /// nothing shows that the block is more than bytes.
  bool addRawNew(const SizeFormula &Size, QualType Byte, Candidate &Call) {
    BlockUses &Uses = Call.Facts.Uses;
    llvm::append_range(Uses.Received, Uses.Reinterpreted);
    ArgumentHint Raw = hintForArgument(Size, Call.Facts);
    const bool IsConfirmed =
        !Raw.Of.isNull() && !isByte(Raw.Of) && Raw.Of == Call.Facts.pointee();
    const bool IsBuiltIn = Raw.Of.isNull() && !Raw.Facts.Factors &&
                           Uses.Built.size() == 1 && !Uses.HasPrefix;
    if (IsBuiltIn)
      return true;
    Uses.Received.clear();
    Uses.Built.clear();
    if (!IsConfirmed && !Raw.Facts.Factors)
      return false;
    if (!IsConfirmed) {
      Raw.Of = Byte;
      Raw.Facts.Form = abi::Shape::Array;
      Raw.Facts.Bytes = Raw.Facts.Overhead = 0;
      Raw.Facts.Winner = abi::Precedence::Caller;
    }
    addArgument(Call.sizeOfNew(), Raw, Call);
    return true;
  }

  /// How well the size must suit `Type`, the pointer's. Nothing when that is a
  /// wrapper's bookkeeping, as in `size_t *p = malloc(n + 8); return p + 1;`.
  std::optional<abi::Fit> fitOf(QualType Type, const Candidate &Call) const {
    const BlockUses &Uses = Call.Facts.Uses;
    const bool IsWrapper = Uses.IsPassedOn && Call.anySize(usesParameter);
    if (Uses.HasPrefix || (IsWrapper && !Call.Facts.PassedAs.isNull() &&
                           Call.Facts.PassedAs->isVoidPointerType()))
      return std::nullopt;
    if (isByte(Type))
      return abi::Fit::Array;
    if (Call.anySize(isMixed))
      return abi::Fit::Exact;
    if (Types.hasTrailingArray(Type))
      return abi::Fit::Header;
    if (Call.anySize(hasRealType))
      return Type->isRecordType() || !Uses.Built.empty() ? abi::Fit::Header
                                                         : abi::Fit::Exact;
    const bool IsOneObject = (Uses.IsDereferenced || !Uses.Built.empty()) &&
                             !Uses.IsIndexed && !Call.hasCount();
    if (!IsOneObject)
      return abi::Fit::Array;
    // In `Base *make(size_t n)`, a larger `n` is probably a derived type's.
    return IsWrapper && Call.Forwards ? abi::Fit::Exact : abi::Fit::Header;
  }

  /// Names a block of filler by what it is for. False for any other block.
  bool addContents(const Expr &E, Candidate &Call) {
    if (Call.OverBudget || Body.NamedByUser.contains(&E))
      return false;
    const auto Contents =
        Shared.Storage.contentsOf(E, Call.Facts, Call.Sizes, Body);
    if (!Contents)
      return false;
    Call.Forwards |= Contents->IsCallers;
    if (!Contents->IsCallers)
      Call.Facts.PassedAs = {};
    if (!Contents->Type.empty()) {
      Call.Hint.Head.Cast = Call.Hint.refer(Contents->Type);
      Call.Hint.Head.CastFit = Contents->Fit;
      Call.NamesType = true;
    }
    return true;
  }

  void addCast(const Expr &E, Candidate &Call) {
    abi::Hint &Head = Call.Hint.Head;
    const BlockUses &Uses = Call.Facts.Uses;
    QualType Type = elementTypeOf(Context, Body.NamedByUser.lookup(&E));
    std::optional<abi::Fit> Fit;
    if (!Type.isNull()) {
      Head.Flags |= abi::NamedByUser;
      Fit = Types.hasTrailingArray(Type) ? abi::Fit::Header : abi::Fit::Array;
    } else if (isa<CXXNewExpr>(E) && Call.NamesType) {
      return;
    } else if (Uses.HasPrefix && !Call.Facts.PassedAs.isNull() &&
               isByte(Call.Facts.PassedAs->getPointeeType())) {
      // A string after its header.
      Type = elementTypeOf(Context, Call.Facts.PassedAs->getPointeeType());
      Fit = abi::Fit::Array;
    } else if (Type = Call.Facts.pointee(); !Type.isNull()) {
      Fit = fitOf(Type, Call);
    } else if (Uses.Received.empty() && Uses.Reinterpreted.size() == 1 &&
               !Uses.Reinterpreted.front().isNull() &&
               !isByte(Uses.Reinterpreted.front())) {
      // `(T *)old_alloc(n)` casts a `char *`, which is as good as `void *`.
      // `(T *)make_object(n)` casts a base, so it takes an exact size.
      Type = Uses.Reinterpreted.front();
      Fit = isRawPointer(E.getType()) ? fitOf(Type, Call) : abi::Fit::Exact;
    }
    if (!Fit)
      return;
    const bool SizeNamesType = Call.NamesType;
    Head.Cast = refer(Type, Call);
    Head.CastFit = *Fit;
    // If the pointer's type was over budget, a `sizeof` still names the block.
    Call.NamesType |= SizeNamesType && !(Head.Flags & abi::NamedByUser);
  }

  void addResult(const CallExpr &E, Candidate &Call) {
    const QualType Made = objectMadeBy(E);
    if (Made.isNull())
      return;
    Call.Hint.Head.Cast = Call.Hint.refer(Types.describe(Made));
    Call.Hint.Head.CastFit = abi::Fit::Result;
  }

  void addCaller(Candidate &Call) const {
    abi::Hint &Head = Call.Hint.Head;
    if (Call.Facts.HandsOnElements) {
      Head.MoreFlags |= abi::HandsOnElements;
      Head.Caller = Prototype(*Body.Function).signature();
    }
    if (Call.Facts.PassedAs.isNull())
      return;
    Head.Flags |= abi::PassesOn;
    Head.Caller = Prototype(*Body.Function).signature();
    if (isGlobalOperatorNew(Body.Function))
      Head.Flags |= abi::InOperatorNew;
  }

  static const char *whyUntyped(const Candidate &Call) {
    const BlockUses &Uses = Call.Facts.Uses;
    if (Call.Forwards)
      return "this is a wrapper, so each caller has to name one";
    if (Call.anySize(isMixed))
      return "its size comes from the sizeof of different types";
    if (Call.anySize(hasRealType))
      return "no pointer picks one of the sizeofs in its size";
    if (Uses.HasPrefix)
      return "its size has no sizeof, and only a part of it is returned";
    if (Uses.Received.size() > 1 || Uses.Built.size() > 1)
      return "its size has no sizeof, and it is used as different types";
    if (!Uses.Received.empty() && Uses.Received.front().isNull())
      return "its size has no sizeof, and its pointer's type is incomplete";
    return "its size has no sizeof, and no typed pointer keeps it";
  }

  const ASTContext &Context;
  FunctionBody &Body;
  Unit &Shared;
  TypeCatalog &Types;
};

} // namespace

void describeBlock(const Expr &Call, const BlockUses &Uses, FunctionBody &Body,
                   Unit &Shared, pass::SourceCall &Out) {
  HintBuilder(Body, Shared).describe(Call, Uses, Out);
}

} // namespace mprof::frontend
