//===- ArgumentHints.cpp - From a size's formula to a type ----------------===//

#include "frontend/ArgumentHints.h"

#include "ast/Callees.h"
#include "ast/ElementSizes.h"
#include "ast/TypeCatalog.h"

using namespace clang;

namespace mprof::frontend {
namespace {

using abi::Shape;

/// A function that keeps a block and adds more than this is filling a pool.
constexpr int64_t MaxBookkeeping = 256;
constexpr int64_t MaxAdded = UINT16_MAX;

/// Whether a `Whole` starts with a `Part`, as C's inheritance has it.
bool startsWith(QualType Whole, QualType Part) {
  if (Whole.getCanonicalType().getUnqualifiedType() == Part)
    return true;
  const RecordDecl *Record = Whole->getAsRecordDecl();
  Record = Record ? Record->getDefinition() : nullptr;
  if (!Record)
    return false;
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    if (Class->getNumBases() > 0)
      return startsWith(Class->bases_begin()->getType(), Part);
  return !Record->field_empty() &&
         startsWith(Record->field_begin()->getType(), Part);
}

/// Decides which `sizeof` of a size names the block, leaving the caller aside.
class SizeofChooser {
public:
  SizeofChooser(const SizeFormula &Size, const CallFacts &Call)
      : Size(Size), Call(Call), Pointee(Call.pointee()) {
    for (const Term &Part : Size.Terms)
      if (Part.hasType() && Part.Coefficient >= 0 &&
          !llvm::is_contained(Types, Part.Of))
        Types.push_back(Part.Of);
  }

  ArgumentHint find() const {
    if (Types.empty())
      return {};
    if (Types.size() == 1 && isByte(Types.front()))
      return ofBytes();
    if (Types.size() == 1 && isWholeArray(Types.front()))
      return arrayOf(Types.front());

    for (const QualType Type : Types)
      if (!isByte(Type) && isAtStart(Type))
        return isArrayWithFixedRest(Type) ? arrayOf(Type) : headerOf(Type);
    for (const QualType Type : Types)
      if (!isByte(Type) && llvm::is_contained(Call.Uses.Interior, Type) &&
          !isSingle(Type) && isArrayWithFixedRest(Type))
        return arrayOf(Type);
    return withoutCast();
  }

private:
  int64_t sizeOf(QualType Type) const {
    return Call.Context.getTypeSizeInChars(Type).getQuantity();
  }

  auto termsOf(QualType Type) const {
    return llvm::make_filter_range(Size.Terms, [Type](const Term &Part) {
      return Part.Of == Type && Part.Coefficient >= 0;
    });
  }

  /// What the size has besides `Type`, when that is fixed.
  std::optional<int64_t> restBesides(QualType Type) const {
    SizeFormula Rest = Size;
    Rest.Slack = 0;
    llvm::erase_if(Rest.Terms, [&](const Term &Part) {
      return Part.Of == Type && !Part.IsOffset;
    });
    return Rest.fixedValue();
  }

  bool hasOffset(QualType Type) const {
    return llvm::any_of(termsOf(Type),
                        [](const Term &Part) { return Part.IsOffset; });
  }

  /// The size has room for just one `Type`.
  bool isSingle(QualType Type) const {
    const auto Terms = termsOf(Type);
    const Term &First = *Terms.begin();
    return hasOffset(Type) ||
           (llvm::hasSingleElement(Terms) && First.isFixed() &&
            First.Coefficient == sizeOf(Type));
  }

  bool isWholeArray(QualType Type) const {
    return !hasOffset(Type) && restBesides(Type) == 0;
  }

  bool isArrayWithFixedRest(QualType Type) const {
    const int64_t Rest = restBesides(Type).value_or(-1);
    return Rest >= 0 && !(isSingle(Type) && Type->isRecordType());
  }

  bool hasArrayBesides(QualType Type) const {
    return llvm::any_of(Size.Terms, [&](const Term &Part) {
      return Part.hasType() && !isByte(Part.Of) && Part.Of != Type &&
             !Part.isFixed();
    });
  }

  /// Whether a cast shows that `Type`, of all those in the sum, comes first.
  bool isAtStart(QualType Type) const {
    if (isSingle(Type) && !Type->isRecordType())
      return false; // `sizeof(size_t) + n` is a length in front of the data.
    if (!Type->isRecordType() && hasArrayBesides(Type))
      return false; // Scratch space, cut into several arrays.
    return Type == Pointee || llvm::is_contained(Call.Uses.Reinterpreted, Type);
  }

  ArgumentHint make(QualType Type, Shape Form, int64_t Bytes) const {
    ArgumentHint Result = {Type};
    Result.Facts.Form = Form;
    Result.Facts.Bytes = static_cast<uint32_t>(std::max<int64_t>(Bytes, 0));
    return Result;
  }

  ArgumentHint arrayOf(QualType Type) const {
    const int64_t Rest = restBesides(Type).value_or(0);
    SizeFormula Unrounded = Size;
    Unrounded.Slack = 0;
    ArgumentHint Result =
        make(Type, Shape::Array, Unrounded.fixedValue().value_or(Rest) - Rest);
    Result.Facts.Overhead = static_cast<uint32_t>(Rest);
    return Result;
  }

  ArgumentHint headerOf(QualType Type) const {
    int64_t Least = sizeOf(Type);
    int64_t TakenOff = std::min<int64_t>(Size.Constant, 0);
    bool HasTail = false;
    for (const Term &Part : Size.Terms) {
      if (Part.Of == Type && Part.IsOffset)
        Least = std::min(Least, Part.Coefficient);
      if (Part.isFixed() && Part.Coefficient < 0)
        TakenOff += Part.Coefficient;
      HasTail |= !Part.isFixed();
    }
    // As in `sizeof(H) - sizeof(H::Items) + Length`.
    return make(Type, Shape::Header, Least + (HasTail ? TakenOff : 0));
  }

  /// `sizeof(char)` or `sizeof "text"`, with whatever else.
  ArgumentHint ofBytes() const {
    const QualType Byte = Types.front();
    if (isWholeArray(Byte))
      return Call.Uses.Built.empty() ? arrayOf(Byte) : ArgumentHint{};
    return Pointee.isNull() || Pointee == Byte ? make(Byte, Shape::Array, 0)
                                               : ArgumentHint{};
  }

  /// A sum in which no cast picks a term.
  ArgumentHint withoutCast() const {
    const auto Headers =
        llvm::to_vector(llvm::make_filter_range(Types, [&](QualType Type) {
          return Type->isRecordType() && isSingle(Type) &&
                 (Pointee.isNull() || isByte(Pointee) ||
                  startsWith(Type, Pointee));
        }));
    if (Headers.size() == 1)
      return headerOf(Headers.front());
    const QualType First = Types.front();
    if (Types.size() == 1 && !isSingle(First) && isArrayWithFixedRest(First) &&
        (Pointee.isNull() || (isByte(Pointee) && First->isRecordType())))
      return arrayOf(First);
    return {};
  }

  const SizeFormula &Size;
  const CallFacts &Call;
  const QualType Pointee;
  TypeSet Types;
};

uint8_t scaleOf(const Term &Part, int64_t Unit) {
  const int64_t Scale = Part.Coefficient / Unit;
  return Part.IsVariable || Scale <= 0 || Scale > UINT8_MAX
             ? 0
             : static_cast<uint8_t>(Scale);
}

/// Fills in how `Size` follows from the parameters. Returns false if it does
/// not, in a way that a type could follow too.
bool describeParameters(const SizeFormula &Size, abi::Argument &Facts) {
  int64_t Added = Size.Constant;
  for (const Term &Part : Size.Terms) {
    const bool IsRaw = Part.Parameters && (!Part.hasType() || isByte(Part.Of));
    if (Part.isFixed()) {
      Added += Part.Coefficient;
    } else if (Part.Coefficient < 0) {
      return false;
    } else if (IsRaw && !Facts.Factors) {
      Facts.Factors = Part.Parameters;
      Facts.Scale = scaleOf(Part, 1);
    } else if (IsRaw && scaleOf(Part, 1) == 1 &&
               llvm::has_single_bit(Part.Parameters) &&
               !(Facts.Addends & Part.Parameters)) {
      Facts.Addends |= Part.Parameters;
    } else {
      Facts.Flags |= abi::AddsUnknown;
    }
  }
  // In `Size + Alignment - 1`, the constant comes off an addend.
  if (Added < 0 && (Facts.Addends || Facts.Flags)) {
    Facts.Flags |= abi::AddsUnknown;
    Added = 0;
  }
  Facts.Added = static_cast<uint16_t>(Added);
  return Facts.Factors && Added >= 0 && Added <= MaxAdded;
}

/// Whether `Size` is a parameter times other integers, and no more.
bool isFactorOfElements(const SizeFormula &Size) {
  return Size.Terms.size() == 1 && !Size.Constant && !Size.Slack &&
         !Size.HasAlternative && !Size.hasType() &&
         Size.Terms.front().Parameters && Size.Terms.front().Coefficient == 1;
}

/// The part of the hint through which the caller's type comes.
abi::Argument forwardingOf(const SizeFormula &Size, const CallFacts &Call) {
  abi::Argument Facts = {};
  if (Call.HandsOnElements && isFactorOfElements(Size) &&
      describeParameters(Size, Facts))
    return Facts;
  if (Call.PassedAs.isNull() || !describeParameters(Size, Facts))
    return {};
  // `char *hex(size_t N)` makes something else of N bytes than its caller did.
  const bool IsChanged =
      Facts.Scale != 1 || Facts.Added || Facts.Addends || Facts.Flags;
  if (IsChanged && !Call.Uses.HasPrefix && !Call.PassedAs->isVoidPointerType())
    return {};
  // A function that keeps a larger block than was asked for is cutting it up.
  const bool IsMultiplied = Facts.Scale != 1 && !Call.Resizes;
  if (Call.Uses.IsKept && (IsMultiplied || Facts.Added > MaxBookkeeping))
    return {};
  const bool MayBeLarger =
      Facts.Flags & abi::AddsUnknown || Size.Slack > MaxBookkeeping;
  if (Size.HasAlternative || (Call.Uses.IsKept && MayBeLarger))
    Facts.Flags |= abi::MayBeChunk;
  return Facts;
}

/// Nothing when the `sizeof` is a wrapper's prefix or footer, which names no
/// block: `H *h = malloc(sizeof *h + n); return (void *)(h + 1);`.
std::optional<abi::Precedence> precedenceOf(const ArgumentHint &Sized,
                                            const CallFacts &Call) {
  const BlockUses &Uses = Call.Uses;
  if (isByte(Sized.Of))
    return abi::Precedence::Caller;
  const bool IsFooter = llvm::is_contained(Uses.Interior, Sized.Of);
  if (Uses.HasPrefix || (IsFooter && Call.pointee() != Sized.Of)) {
    if (Call.PassedAs->isVoidPointerType())
      return std::nullopt;
    return abi::Precedence::Caller;
  }
  // With no cast, `sizeof(X) + Size` may have X in front or behind.
  return Call.pointee().isNull() ? abi::Precedence::Neither
                                 : abi::Precedence::ThisFunction;
}

/// Placement `new` outranks a `sizeof` of another type.
void preferBuilt(ArgumentHint &Sized, const CallFacts &Call) {
  const TypeSet &Built = Call.Uses.Built;
  if (Sized.Of.isNull() || Built.size() != 1 || Built.front().isNull() ||
      Sized.Of == Built.front())
    return;
  const bool IsOne =
      Sized.Facts.Form == Shape::Header ||
      Sized.Facts.Bytes ==
          Call.Context.getTypeSizeInChars(Sized.Of).getQuantity();
  if (IsOne)
    Sized = {};
}

} // namespace

QualType CallFacts::pointee() const {
  const TypeSet &Types = Uses.Built.empty() ? Uses.Received : Uses.Built;
  if (Types.size() == 1)
    return Types.front();
  // Any block may be looked at as bytes.
  TypeSet Real = Types;
  llvm::erase_if(Real, isByte);
  return Real.size() == 1 ? Real.front() : QualType();
}

bool handsOnElements(const CallExpr &Call, ArrayRef<SizeFormula> Sizes,
                     const FunctionDecl *Caller) {
  // What an allocator keeps for itself is a pool's chunk.
  if (!Caller || isRawPointer(Caller->getReturnType()) ||
      llvm::none_of(Sizes, isFactorOfElements))
    return false;
  if (mayStoreElements(Call))
    return true;
  if (!isRawPointer(Call.getType()))
    return false;
  return (Sizes.size() > 1 && multipliesArguments(Call)) ||
         growsContainer(Call, Caller) ||
         llvm::any_of(Sizes, [](const SizeFormula &Size) {
           return isFactorOfElements(Size) &&
                  (Size.Terms.front().IsVariable ||
                   llvm::popcount(Size.parameters()) > 1);
         });
}

ArgumentHint hintForArgument(const SizeFormula &Size, const CallFacts &Call) {
  if (Size.Slack > MaxAdded)
    return {};
  if (const auto Value = Size.fixedValue(); Value && !Size.hasType()) {
    ArgumentHint Constant;
    Constant.Facts.Form = *Value >= 0 ? Shape::Constant : Shape::Number;
    Constant.Facts.Bytes = static_cast<uint32_t>(*Value);
    return Constant;
  }

  ArgumentHint Sized = SizeofChooser(Size, Call).find();
  preferBuilt(Sized, Call);
  ArgumentHint Result = {.Facts = forwardingOf(Size, Call)};
  Result.Facts.Slack = static_cast<uint16_t>(Size.Slack);
  if (Sized.Of.isNull())
    return Result;

  if (Result.Facts.Factors) {
    const std::optional<abi::Precedence> Winner = precedenceOf(Sized, Call);
    if (!Winner)
      return Result;
    Result.Facts.Winner = *Winner;
  } else if (!Call.PassedAs.isNull() && Size.Terms.size() == 1) {
    // In `malloc(n * sizeof(T))`, a caller that passes 3 fixes the count.
    const Term &Elements = Size.Terms.front();
    Result.Facts.Factors = Elements.Parameters;
    Result.Facts.Scale = scaleOf(
        Elements, Call.Context.getTypeSizeInChars(Sized.Of).getQuantity());
  }
  Result.Of = Sized.Of;
  Result.Facts.Form = Sized.Facts.Form;
  Result.Facts.Bytes = Sized.Facts.Bytes;
  Result.Facts.Overhead = Sized.Facts.Overhead;
  return Result;
}

} // namespace mprof::frontend
