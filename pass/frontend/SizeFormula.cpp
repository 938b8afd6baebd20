//===- SizeFormula.cpp - An integer as a sum of terms ---------------------===//

#include "frontend/SizeFormula.h"

#include "ast/TypeCatalog.h"

namespace mprof::frontend {
namespace {

/// Bounds on what is kept. They also keep the arithmetic from overflowing.
constexpr int64_t MaxMagnitude = INT32_MAX;
constexpr size_t MaxTerms = 12;

/// The least that an allocator hands out, as in `Size < 16 ? 16 : Size`.
constexpr int64_t MaxMinimumSize = 64;

bool isSmall(int64_t Value) {
  return Value >= -MaxMagnitude && Value <= MaxMagnitude;
}

/// Gives `Result` the flags of its operands, or makes it unknown if too large.
SizeFormula withHistory(SizeFormula Result, const SizeFormula &A,
                        const SizeFormula &B) {
  Result.HasAlternative |= A.HasAlternative || B.HasAlternative;
  Result.IsMixed |= A.IsMixed || B.IsMixed;
  Result.UsesParameter |= A.UsesParameter || B.UsesParameter;
  const bool Fits = Result.Terms.size() <= MaxTerms &&
                    isSmall(Result.Constant) && isSmall(Result.Slack) &&
                    llvm::all_of(Result.Terms, [](const Term &Part) {
                      return isSmall(Part.Coefficient);
                    });
  return Fits ? Result : unknownFrom(Result);
}

/// `A` without a Divisor. A quotient is a count, so it keeps no type.
SizeFormula settled(const SizeFormula &A) {
  if (A.Divisor == 1)
    return A;
  const std::optional<int64_t> Value = A.fixedValue();
  return Value ? SizeFormula::number(*Value) : unknownFrom(A);
}

bool isAlike(const Term &A, const Term &B) {
  return A.Of == B.Of && A.Parameters == B.Parameters;
}

/// `Factor`, which has no real type, as one term.
Term asFactor(const SizeFormula &Factor) {
  if (Factor.HasAlternative)
    return {.IsVariable = true};
  if (Factor.Terms.size() == 1 && !Factor.Constant && !Factor.Slack)
    return Factor.Terms.front();
  if (const std::optional<int64_t> Value = Factor.fixedValue())
    return {*Value};
  return {.IsVariable = true};
}

Term times(const Term &A, const Term &B) {
  return {A.Coefficient * B.Coefficient, A.hasType() ? A.Of : B.Of,
          static_cast<uint8_t>(A.Parameters | B.Parameters),
          A.IsVariable || B.IsVariable || (A.Parameters & B.Parameters) != 0,
          A.IsOffset};
}

SizeFormula timesFactor(const SizeFormula &A, const Term &Factor) {
  if (!A.hasRealType()) {
    const Term Product = times(asFactor(A), Factor);
    return Product.isFixed() && !Product.hasType()
               ? SizeFormula() + SizeFormula::number(Product.Coefficient)
               : SizeFormula::of(Product);
  }
  if (A.Terms.size() == 1 && !A.Constant && !A.Slack && !A.Terms[0].IsOffset)
    return SizeFormula::of(times(A.Terms[0], Factor));
  // Elements with something added to each are no array of their type.
  SizeFormula Padded = SizeFormula::unknown();
  Padded.IsMixed = true;
  return Padded;
}

/// The second half of `(Size + 7) & ~7`, where `Most` is 7. Nothing unless `A`
/// has that much added, since the result could then be less than the size.
std::optional<SizeFormula> roundedDown(SizeFormula A, int64_t Most) {
  // The step may be spelt `sizeof(long) - 1`.
  for (size_t I = A.Terms.size(); A.Constant < Most && I-- > 1;)
    if (A.Terms[I].isFixed() && A.Terms[I].Coefficient == Most + 1) {
      A.Constant += Most + 1;
      A.Terms.erase(&A.Terms[I]);
    }
  if (A.Constant < Most)
    return std::nullopt;
  A.Constant -= Most;
  A.Slack += Most;
  return A;
}

/// `(Size + Alignment - 1) & -Alignment`, where the alignment is not fixed.
std::optional<SizeFormula> roundedDown(SizeFormula A, Term Alignment) {
  Alignment.Coefficient = -Alignment.Coefficient;
  if (A.Terms.size() < 2)
    return std::nullopt;
  auto *Step = std::find(A.Terms.begin() + 1, A.Terms.end(), Alignment);
  if (Step == A.Terms.end())
    return std::nullopt;
  A.Terms.erase(Step);
  A.Constant = std::max<int64_t>(A.Constant + (A.Constant < 0 ? 1 : 0), 0);
  A.Slack += SizeFormula::UnknownSlack;
  return A;
}

/// `(Size + 7) / 8 * 8`.
std::optional<SizeFormula> undoDivision(SizeFormula A, const SizeFormula &B) {
  const int64_t Divisor = std::exchange(A.Divisor, 1);
  if (Divisor == 1 || B.fixedValue() != Divisor ||
      (B.hasType() && !A.hasType() && !A.parameters()))
    return std::nullopt;
  return roundedDown(A, Divisor - 1);
}

/// Whether `A` has a type that `Other` lacks.
bool hasLoneType(const SizeFormula &A, const SizeFormula &Other) {
  return llvm::any_of(A.Terms, [&](const Term &Part) {
    return Part.hasType() && llvm::none_of(Other.Terms, [&](const Term &B) {
             return B.Of == Part.Of;
           });
  });
}

bool shareTypeOrParameter(const SizeFormula &A, const SizeFormula &B) {
  return (A.parameters() & B.parameters()) ||
         llvm::any_of(A.Terms, [&](const Term &Part) {
           return Part.hasType() && llvm::any_of(B.Terms, [&](const Term &T) {
                    return T.Of == Part.Of;
                  });
         });
}

/// Joins two sums term by term. A term that only one has becomes variable.
SizeFormula mergeTerms(SizeFormula A, SizeFormula B) {
  for (Term &Part : A.Terms) {
    auto *Twin = llvm::find(B.Terms, Part);
    if (Twin == B.Terms.end())
      Twin = llvm::find_if(B.Terms, [&](const Term &T) {
        return isAlike(Part, T) || (Part.hasType() && Part.Of == T.Of);
      });
    if (Twin == B.Terms.end()) {
      Part.IsVariable = true;
      continue;
    }
    if (Part.IsOffset || Twin->IsOffset) {
      Part.IsOffset = true;
      Part.Coefficient = std::min(Part.Coefficient, Twin->Coefficient);
    } else if (Part != *Twin) {
      Part.IsVariable = true;
      Part.Parameters &= Twin->Parameters;
    }
    B.Terms.erase(Twin);
  }
  for (Term Part : B.Terms) {
    Part.IsVariable = true;
    A.Terms.push_back(Part);
  }
  const int64_t Most = std::max(A.Constant + A.Slack, B.Constant + B.Slack);
  A.Constant = std::min(A.Constant, B.Constant);
  A.Slack = Most - A.Constant;
  return A;
}

/// Whether the choice looks like `A < B ? B : A`, with a small constant `B`.
bool isMinimumOf(const SizeFormula &B, const SizeFormula &A) {
  const std::optional<int64_t> Value = B.fixedValue();
  return Value && *Value >= 0 && *Value <= MaxMinimumSize &&
         (B.hasType() ? !A.hasType() && A.parameters()
                      : A.hasType() || A.parameters());
}

} // namespace

SizeFormula SizeFormula::of(Term Only) {
  if (!isSmall(Only.Coefficient))
    return unknown();
  return {.Terms = {Only}, .UsesParameter = Only.Parameters != 0};
}

std::optional<int64_t> SizeFormula::fixedValue() const {
  int64_t Sum = Constant;
  for (const Term &Part : Terms) {
    if (!Part.isFixed())
      return std::nullopt;
    Sum += Part.Coefficient;
  }
  return Slack || !isSmall(Sum) ? std::nullopt : std::optional(Sum / Divisor);
}

bool SizeFormula::hasType() const {
  return llvm::any_of(Terms, [](const Term &Part) { return Part.hasType(); });
}

bool SizeFormula::hasRealType() const {
  return llvm::any_of(Terms, [](const Term &Part) {
    return Part.hasType() && !isByte(Part.Of);
  });
}

uint8_t SizeFormula::parameters() const {
  uint8_t All = 0;
  for (const Term &Part : Terms)
    All |= Part.Parameters;
  return All;
}

SizeFormula unknownFrom(const SizeFormula &A, const SizeFormula &B) {
  SizeFormula Result = SizeFormula::unknown();
  Result.UsesParameter = A.UsesParameter || B.UsesParameter;
  return Result;
}

SizeFormula operator+(const SizeFormula &A, const SizeFormula &B) {
  // One more unit, as in `(Size + 7) / 8 + 1`.
  if (A.Divisor != 1 && B.Terms.empty() && !B.Slack) {
    SizeFormula Sum = A;
    Sum.Constant += B.Constant * A.Divisor;
    return withHistory(Sum, A, B);
  }
  SizeFormula Sum = settled(A);
  const SizeFormula Addend = settled(B);
  llvm::append_range(Sum.Terms, Addend.Terms);
  Sum.Constant += Addend.Constant;
  Sum.Slack += Addend.Slack;
  return withHistory(Sum, A, B);
}

SizeFormula operator-(const SizeFormula &A) {
  SizeFormula Negated = settled(A);
  for (Term &Part : Negated.Terms)
    Part.Coefficient = -Part.Coefficient;
  Negated.Constant = -Negated.Constant - Negated.Slack;
  return Negated;
}

SizeFormula operator*(const SizeFormula &A, const SizeFormula &B) {
  if (const auto Rounded = undoDivision(A, B))
    return *Rounded;
  if (const auto Rounded = undoDivision(B, A))
    return *Rounded;
  SizeFormula Left = settled(A);
  SizeFormula Right = settled(B);
  if (Right.hasRealType() || (Right.hasType() && !Left.hasType()))
    std::swap(Left, Right);
  if (Right.hasRealType())
    return unknownFrom(A, B);
  if (Right.fixedValue() == 1)
    return withHistory(Left, A, B);
  if (Left.fixedValue() == 1 && !Left.hasType())
    return withHistory(Right, A, B);

  // `(Size + 8) * sizeof(char)` stays a sum, with an empty term for the type.
  if (Left.fixedValue() == 1 && !Left.hasRealType() && !Right.fixedValue() &&
      (Right.Terms.size() > 1 || Right.Constant || Right.Slack))
    return Right + SizeFormula::of({0, Left.Terms.front().Of});

  SizeFormula Product = timesFactor(Left, asFactor(Right));
  Product.UsesParameter = A.UsesParameter || B.UsesParameter;
  return Product;
}

SizeFormula operator/(const SizeFormula &A, const SizeFormula &B) {
  const std::optional<int64_t> Divisor = B.fixedValue();
  if (!Divisor || *Divisor <= 0)
    return unknownFrom(A, B);
  SizeFormula Quotient = settled(A);
  Quotient.Divisor = *Divisor;
  // Dividing by `sizeof(char)` too gives a count, as in `sizeof A / sizeof *A`.
  if (*Divisor == 1 && B.hasType() && Quotient.hasType()) {
    const std::optional<int64_t> Count = Quotient.fixedValue();
    return Count ? SizeFormula::number(*Count) : unknownFrom(A);
  }
  return Quotient;
}

SizeFormula operator%(const SizeFormula &A, const SizeFormula &B) {
  const std::optional<int64_t> Modulus = B.fixedValue();
  if (!Modulus || *Modulus <= 0)
    return unknownFrom(A, B);
  if (const std::optional<int64_t> Value = A.fixedValue())
    return SizeFormula::number(*Value % *Modulus);
  return {.Slack = *Modulus - 1, .UsesParameter = A.UsesParameter};
}

SizeFormula operator&(const SizeFormula &A, const SizeFormula &B) {
  const std::optional<int64_t> Mask = B.fixedValue();
  const std::optional<int64_t> Value = A.fixedValue();
  std::optional<SizeFormula> Rounded;
  if (Mask && *Mask < 0)
    Rounded = roundedDown(settled(A), ~*Mask);
  else if (!Mask && B.Terms.size() == 1)
    Rounded = roundedDown(settled(A), B.Terms.front());
  if (Mask && Value && !(Rounded && A.hasType()))
    return SizeFormula::number(*Value & *Mask);
  if (Mask && *Mask >= 0 && *Mask <= SizeFormula::UnknownSlack)
    return {.Slack = *Mask, .UsesParameter = A.UsesParameter};
  return Rounded ? *Rounded : unknownFrom(A, B);
}

SizeFormula operator|(const SizeFormula &A, const SizeFormula &B) {
  const std::optional<int64_t> Bits = B.fixedValue();
  if (!Bits || !llvm::isMask_64(*Bits))
    return unknownFrom(A, B);
  if (const std::optional<int64_t> Value = A.fixedValue();
      Value && !A.hasType())
    return SizeFormula::number(*Value | *Bits);
  return A + SizeFormula{.Slack = *Bits};
}

SizeFormula either(const SizeFormula &A, const SizeFormula &B) {
  if (A == B)
    return A;
  const SizeFormula Left = settled(A);
  const SizeFormula Right = settled(B);
  if (Left.Terms.empty() && Right.Terms.empty())
    return withHistory(mergeTerms(Left, Right), A, B);
  if (isMinimumOf(Left, Right))
    return either(Right, Left);
  if (isMinimumOf(Right, Left)) {
    SizeFormula AtLeast = Left;
    AtLeast.Slack = std::max(Left.Slack, Right.fixedValue().value_or(0) - 1);
    return withHistory(AtLeast, A, B);
  }

  const bool Conflict = hasLoneType(Left, Right) && hasLoneType(Right, Left);
  if (!Conflict && shareTypeOrParameter(Left, Right))
    return withHistory(mergeTerms(Left, Right), A, B);

  SizeFormula Result = unknownFrom(A, B);
  if (!Left.hasType() && !Right.hasType() &&
      (Left.parameters() || Right.parameters())) {
    Result = Left.parameters() ? Left : Right;
    Result.HasAlternative = true;
  }
  Result.IsMixed = Conflict;
  return withHistory(Result, A, B);
}

} // namespace mprof::frontend
