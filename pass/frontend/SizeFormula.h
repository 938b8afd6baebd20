//===- SizeFormula.h - An integer as a sum of terms -------------*- C++ -*-===//
//
// Keeps of an expression what can tell a block's type: its `sizeof`s, the
// parameters of its function, and constants. The operators below work on these
// formulas as C's do on numbers. They never fail: what they cannot follow
// becomes an unknown term, `?`.
//
// With `n` a parameter, an H of 16 bytes and a T of 4, this size is built up as
//
//   (sizeof(H) + n * sizeof(T) + 7) & ~7
//
//   Step             Terms                     Constant  Slack
//   sizeof(H)        16 of H                   0         0
//   n * sizeof(T)    4 * n of T                0         0
//   their sum + 7    16 of H,  4 * n of T      7         0
//   & ~7             16 of H,  4 * n of T      0         7
//
// The mask undoes the step up, and leaves "up to 7 more". Where paths meet,
// `either` keeps what holds on both:
//
//   Size                        Terms    Constant  Slack  Flag
//   c ? 8 : 24                  none     8         16
//   c ? n : 4096                n                         HasAlternative
//   c ? sizeof(H) : sizeof(T)   unknown                   IsMixed
//
// ArgumentHints.h decides which term names the block.
//
//===----------------------------------------------------------------------===//

#ifndef MEMPROF_PASS_FRONTEND_SIZEFORMULA_H
#define MEMPROF_PASS_FRONTEND_SIZEFORMULA_H

#include "clang/AST/Type.h"

#include <optional>

namespace mprof::frontend {

/// Coefficient * the product of Parameters * (something, if IsVariable).
struct Term {
  int64_t Coefficient = 1;
  clang::QualType Of = {}; ///< The `sizeof` that is a factor of `Coefficient`.
  uint8_t Parameters = 0;  ///< One bit each.
  bool IsVariable = false;
  bool IsOffset = false; ///< It is an `offsetof` in `Of` instead.

  bool hasType() const { return !Of.isNull(); }
  bool isFixed() const { return !IsVariable && !Parameters; }
  bool operator==(const Term &) const = default;
};

/// The sum of `Terms` and `Constant`, and up to `Slack` more.
struct SizeFormula {
  /// What rounding to an unknown alignment is taken to add at most.
  static constexpr int64_t UnknownSlack = 63;

  llvm::SmallVector<Term, 2> Terms = {};
  int64_t Constant = 0;
  int64_t Slack = 0;
  /// The sum is divided by this, as halfway through `(n + 7) / 8 * 8`.
  int64_t Divisor = 1;
  /// On some path it is another value, which no parameter goes into.
  bool HasAlternative = false;
  /// Different paths name different types.
  bool IsMixed = false;
  /// A parameter went into it, though perhaps into no term.
  bool UsesParameter = false;

  static SizeFormula of(Term Only);
  static SizeFormula number(int64_t Value) { return {.Constant = Value}; }
  static SizeFormula unknown() { return of({.IsVariable = true}); }

  /// The value, when it is the same at every call.
  std::optional<int64_t> fixedValue() const;
  bool hasType() const;
  /// Whether it has a type other than bytes.
  bool hasRealType() const;
  uint8_t parameters() const;

  bool operator==(const SizeFormula &) const = default;
};

/// Some unknown function of `A` and `B`.
SizeFormula unknownFrom(const SizeFormula &A, const SizeFormula &B = {});

SizeFormula operator+(const SizeFormula &A, const SizeFormula &B);
SizeFormula operator-(const SizeFormula &A);
SizeFormula operator*(const SizeFormula &A, const SizeFormula &B);
SizeFormula operator/(const SizeFormula &A, const SizeFormula &B);
SizeFormula operator%(const SizeFormula &A, const SizeFormula &B);
SizeFormula operator&(const SizeFormula &A, const SizeFormula &B);
SizeFormula operator|(const SizeFormula &A, const SizeFormula &B);

/// A value that is `A` on some paths and `B` on others.
SizeFormula either(const SizeFormula &A, const SizeFormula &B);

} // namespace mprof::frontend

#endif // MEMPROF_PASS_FRONTEND_SIZEFORMULA_H
